# The most generated programs that a mutant meets. MUTANTS is a pattern for the names to try.
PROGRAMS ?= 100

.PHONY: mutation
mutation: all $(BUILD)/harness/mutation/tools/mutant_trial
	@scripts/mutation.sh $(BUILD) $(PROGRAMS) '$(MUTANTS)'
