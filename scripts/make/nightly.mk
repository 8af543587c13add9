# Starts a real Slurm on loopback, so it is not part of `make test`.
.PHONY: test-slurm
test-slurm: all
	@scripts/run_tests.sh harness/nightly/tests/on_slurm.sh
