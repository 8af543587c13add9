.PHONY: shrink-bench
shrink-bench: all
	LOCKSTEP=$(BUILD)/lockstep OUT=$(BUILD)/shrink-bench scripts/shrink_bench.sh $(MUTANTS)
