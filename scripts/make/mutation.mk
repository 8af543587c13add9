# PROGRAMS is the most seeds that a mutant meets, and SAMPLE draws other mechanical mutants.
PROGRAMS ?= 200
SAMPLE ?= 0

.PHONY: mutation
mutation: all
	$(RM) -r $(BUILD)/mutation
	@LOCKSTEP=$(BUILD)/lockstep scripts/mutation.sh $(BUILD)/mutation $(PROGRAMS) $(SAMPLE)
