# Functional and line coverage of the bundled designs; fails below the targets in docs/reference/coverage.md.
.PHONY: coverage
coverage: all
	$(RM) -r $(BUILD)/coverage
	scripts/coverage.sh $(BUILD)/coverage
