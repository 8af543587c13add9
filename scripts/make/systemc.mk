# Compares the two kernels on every mutant and on clean builds, which is too slow for every CI run.
.PHONY: systemc-test
systemc-test: all
	@THOROUGH=1 LOCKSTEP=$(abspath $(BUILD))/lockstep scripts/run_tests.sh rtl_bind/drivers/tests/systemc_slow_test.sh
