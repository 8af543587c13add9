# Cross-builds for arm64, and runs the model's tests and vectors there under qemu-user.
ARM64 := $(BUILD)/arm64
ARM64_TESTS := $(patsubst %.c,$(ARM64)/%,$(sort $(shell find sim -name '*_test.c')))

.PHONY: test-arm64
test-arm64:
	scripts/setup.sh --arm64
	$(MAKE) BUILD=$(ARM64) CC=aarch64-linux-gnu-gcc LD=aarch64-linux-gnu-ld \
	    AR=aarch64-linux-gnu-ar OBJCOPY=aarch64-linux-gnu-objcopy all tools $(ARM64_TESTS)
	@scripts/tests/under_qemu.sh $(ARM64) $(ARM64_TESTS)
