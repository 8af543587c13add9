# The most generated programs that a mutant meets, and a pattern for the names of those to try.
PROGRAMS ?= 100
MUTANTS ?= .

.PHONY: mutation
mutation: all $(BUILD)/harness/design/tools/mutant_trial
	@scripts/mutation.sh $(BUILD) $(PROGRAMS) '$(MUTANTS)'
