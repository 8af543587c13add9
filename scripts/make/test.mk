# A tests/NAME_test.c is a cmocka program, linked with the other C files of its folder.
# A tests/NAME_test.sh drives the command; only `make test-all` runs a NAME_slow_test.sh.
# A tools/NAME.c is a maintenance program.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(shell find sim harness -name '*_test.c')))
TOOLS := $(patsubst %.c,$(BUILD)/%,$(sort $(shell find sim harness -path '*/tools/*.c')))
SCRIPT_TESTS := $(sort $(shell find sim harness rtl_bind scripts traces -name '*_test.sh'))
SLOW_TESTS := $(filter %_slow_test.sh,$(SCRIPT_TESTS))
QUICK_TESTS := $(filter-out $(SLOW_TESTS),$(SCRIPT_TESTS)) $(UNIT_TESTS)
SANITIZED := $(BUILD)/sanitized
SANITIZE := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
fixtures_of = $(call objects_of,$(filter-out %_test.c,$(wildcard $(dir $(1))*.c)))

.PHONY: test test-all unit-tests tools sanitized
.SECONDEXPANSION:
$(UNIT_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $$(call fixtures_of,$$*) $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -lcmocka -o $@

$(TOOLS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) '-Wl,--export-dynamic-symbol=lockstep_*' \
	    $< -Wl,--whole-archive $(BUILD)/internal.a -Wl,--no-whole-archive $(LIBS) -o $@

unit-tests: $(UNIT_TESTS)
tools: $(TOOLS)

# It also shows that everything builds with clang.
sanitized:
	$(MAKE) BUILD=$(SANITIZED) CC=clang CFLAGS='$(SANITIZE)' all unit-tests $(SANITIZED)/fuzz_readers

test: all unit-tests tools
	@scripts/run_tests.sh $(QUICK_TESTS)

test-all: all unit-tests tools sanitized
	@scripts/run_tests.sh --no-skips $(SLOW_TESTS) $(wildcard scripts/lint/*.sh) $(QUICK_TESTS) \
	    $(UNIT_TESTS:$(BUILD)/%=$(SANITIZED)/%)
