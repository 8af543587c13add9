# FUZZ_SECONDS are for each reader, and FUZZ_ONLY is a pattern for their names.
FUZZ_SECONDS ?= 60

$(BUILD)/fuzz_readers: $(BUILD)/obj/harness/fuzz/tests/readers.o $(BUILD)/internal.a
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer $^ $(LIBS) -o $@

.PHONY: fuzz
fuzz: all sanitized
	@FUZZ_LIMITS=-max_total_time=$(FUZZ_SECONDS) scripts/run_tests.sh harness/fuzz/tests/fuzz_slow_test.sh
