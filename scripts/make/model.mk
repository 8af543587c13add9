.PHONY: fp-exhaustive
fp-exhaustive: $(BUILD)/sim/otpu/tools/fp_exhaustive
	$<
