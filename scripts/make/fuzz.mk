# A long run of the fuzzer under the sanitizers. FUZZ_ONLY='logs*' picks one of its targets.
FUZZER := harness/fuzz/tests/fuzz_test
FUZZ_ROUNDS ?= 3000
FUZZ_SEED ?= $(shell date +%s)
FUZZ_RECORDINGS ?= $(realpath ../shared/vectors/rtl)

.PHONY: fuzz
fuzz:
	$(MAKE) BUILD=$(SANITIZED) CFLAGS='$(SANITIZE)' $(SANITIZED)/$(FUZZER)
	FUZZ_SEED=$(FUZZ_SEED) FUZZ_ROUNDS=$(FUZZ_ROUNDS) \
	    $(if $(FUZZ_RECORDINGS),FUZZ_RECORDINGS='$(FUZZ_RECORDINGS)') $(SANITIZED)/$(FUZZER)
