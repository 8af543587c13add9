SOAK_SEEDS ?= 1000

.PHONY: soak
soak: all
	@LOCKSTEP=$(BUILD)/lockstep scripts/soak.sh $(SOAK_SEEDS)
