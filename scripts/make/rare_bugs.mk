# BUGS is a pattern for the names to try.
.PHONY: rare-bugs
rare-bugs: all
	@LOCKSTEP=$(abspath $(BUILD))/lockstep scripts/rare_bugs.sh '$(BUGS)'
