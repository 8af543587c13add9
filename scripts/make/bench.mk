# Every speed and memory target, on an idle machine. BENCH=overhead runs one part.
BENCH ?= $(basename $(notdir $(wildcard scripts/bench/*.sh)))

.PHONY: bench
bench: all tools
	@status=0; for part in $(BENCH); do \
	    echo "== $$part"; scripts/bench/$$part.sh || status=1; \
	done; exit $$status
