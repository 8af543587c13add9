# The openTPU probe's tests on both Verilators and in every recorded configuration.
.PHONY: opentpu-probe
opentpu-probe: all
	EXHAUSTIVE=1 scripts/run_tests.sh rtl_bind/opentpu/tests/opentpu_probe_slow_test.sh
