# `make` builds build/lockstep and the libraries. Further targets are in scripts/make/.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Werror
# Contraction would fuse a*b + c, which the specification rounds twice.
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -ffp-contract=off -DLOCKSTEP_VERSION='"$(VERSION)"'
LIBS := -ljansson -lz -lm -ldl -pthread

sources_in = $(sort $(shell find $(1) -name '*.c' -not -path '*/tests/*' -not -path '*/tools/*'))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

CLI_SOURCES := $(call sources_in,harness/cli)
OTHER_CPU_SOURCES := $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),,sim/otpu/avx2/%)
LIBRARY_SOURCES := $(filter-out $(CLI_SOURCES) $(OTHER_CPU_SOURCES),$(call sources_in,sim harness))
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES))
PUBLIC_SYMBOLS := lockstep_* otpu_* npu_* effects_* sparse_memory_*

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:
all: $(BUILD)/lockstep $(BUILD)/liblockstep.a $(BUILD)/liblockstep.so

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -fPIC -fno-semantic-interposition -MMD -MP -c $< -o $@

# Designs and references are shared objects, which find the public functions in the command itself.
EXPORTS := $(foreach name,$(PUBLIC_SYMBOLS),'-Wl,--export-dynamic-symbol=$(name)')
$(BUILD)/lockstep: $(call objects_of,$(CLI_SOURCES)) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $(EXPORTS) $^ $(LIBS) -o $@

# One object with only public names left global, so ours cannot collide with a testbench's.
$(BUILD)/obj/liblockstep.o: $(LIBRARY_OBJECTS)
	$(LD) -r $^ -o $@
	$(OBJCOPY) --wildcard $(foreach name,$(PUBLIC_SYMBOLS),-G '$(name)') $@

$(BUILD)/liblockstep.a: $(BUILD)/obj/liblockstep.o
	$(AR) rcs $@ $<

$(BUILD)/liblockstep.so: $(BUILD)/obj/liblockstep.o
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,liblockstep.so $< $(LIBS) -o $@

# Tests and maintenance tools see every internal name.
$(BUILD)/internal.a: $(LIBRARY_OBJECTS)
	$(RM) $@
	$(AR) rcsT $@ $^

clean:
	$(RM) -r $(BUILD)

include $(sort $(wildcard scripts/make/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
