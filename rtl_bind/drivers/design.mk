# Compiles a Verilated design and its driver into design.so. lockstep runs it in a fresh directory,
# where it has written settings.mk and put the objects that its cache already had.
#
# Verilator's own makefile compiles each small file apart, refuses a directory with a space in its
# name, and from conda-forge names a compiler that may not be installed.
include Vdut_classes.mk settings.mk

IS_CLANG := $(findstring clang,$(shell $(COMPILER) --version 2>&1))
COMPILE = $(OBJCACHE) $(COMPILER) -fPIC -fno-semantic-interposition -pipe -fcf-protection=none \
    -ffp-contract=off -DVERILATOR=1 -DVL_USER_FINISH -DVL_USER_STOP -DVL_USER_FATAL \
    -DVM_SC=$(VM_SC) -I. -Iverilator -Iverilator/vltstd -Ilockstep -Idrivers $(SYSTEMC_FLAGS) -c -o $@
# Debian's SystemC links only with C++17.
STANDARD := -std=gnu++17
COROUTINES := $(if $(IS_CLANG),-std=gnu++20,-fcoroutines)
SWITCHES := $(foreach name,VM_TIMING VM_COVERAGE VM_TRACE VM_TRACE_FST,-D$(name)=$(or $($(name)),0))
MODEL = $(STANDARD) $(SWITCHES) $(if $(filter 1,$(VM_TIMING)),$(COROUTINES)) $(if $(LIBLOCKSTEP),-MMD)

# The second flag merges narrow loads, which halves the cost of a probe that compares arrays.
QUICK := -O1 $(if $(IS_CLANG),,-fexpensive-optimizations)
HOT := $(QUICK)
ifdef PROFILE
# Clang's profiles need a tool that may not be installed, so it is tuned without one.
PROFILE_FLAGS := $(if $(IS_CLANG),,-fprofile-$(PROFILE))
HOT := -O2 -march=native $(PROFILE_FLAGS)
DRIVER_FLAGS += -Dlockstep_design_main=lockstep_design_body
ENTRY := tuned_entry.o
endif

LIBRARIES := -latomic
ifeq ($(VM_TRACE_FST),1)
# Newer Verilators carry an FST writer of their own, which calls LZ4.
LIBRARIES += -lz $(if $(wildcard verilator/fstcpp),-llz4)
endif
ifeq ($(VM_SC),1)
SYSTEMC_FLAGS = -I"$$SYSTEMC_INCLUDE" $(SYSTEMC_CXX_FLAGS)
LIBRARIES += -L"$$SYSTEMC_LIBDIR" -Xlinker -rpath -Xlinker "$$SYSTEMC_LIBDIR" -lsystemc
endif

RUNTIME := $(addsuffix .o,$(VM_GLOBAL_FAST) $(VM_GLOBAL_SLOW))
# The longest jobs start first. Of an inline function, the linker keeps the first copy.
OBJECTS := $(filter hot%,$(UNITS)) $(RUNTIME) driver.o $(ENTRY) $(filter cold%,$(UNITS))
LINK = $(COMPILER) -shared -pthread $(PROFILE_FLAGS) -Wl,-Bsymbolic-functions -Wl,--as-needed $(OBJECTS)

ifndef LIBLOCKSTEP
design.so: $(OBJECTS)
	$(LINK) $(LIBRARIES) -o $@
else
# A list's C files are often a testbench as well. From an archive the linker takes only those that
# the design calls, and the others need not even compile. The first link finds what is undefined.
SHARED_DIRECTORIES := $(patsubst -L%,%,$(filter -L/%,$(USER_LDFLAGS))) $(dir $(filter /%.so,$(USER_LDFLAGS)))
USER_LINK = $(LINK) user.a $(USER_LDFLAGS) $(SHARED_DIRECTORIES:%=-Wl,-rpath,%) $(LIBRARIES)
design.so: $(OBJECTS) $(USER_OBJECTS)
	$(RM) user.a && $(AR) rcs user.a $$(find . -maxdepth 1 -name 'user*.o' | sort -V)
	$(USER_LINK) -Wl,--no-undefined,--allow-shlib-undefined $(LIBLOCKSTEP) -o $@ || { \
	    find . -maxdepth 1 -name 'user*.failed' -exec cat {} +; \
	    echo "lockstep: name the C files of the design's DPI imports in its list, or with --rtl"; \
	    exit 1; }
	$(USER_LINK) -Wl,--trace -o $@ >linked.txt
	find . -maxdepth 1 -name 'user*.failed' -exec head -qn1 {} +
	cat $(OBJECTS:.o=.d) $(USER_OBJECTS:.o=.d) 2>/dev/null | \
	    sed 's/\\ /\r/g; s/\\#/#/g' | tr ' \r' '\n ' | cat - linked.txt | \
	    grep '^/' | grep -Ev '^(/usr)?/lib|/lib/gcc/|/sysroot/' | LC_ALL=C sort -u >inputs.txt
endif

GENERATED = -include drivers/mutant_mark.h $(filter -I/%,$(USER_CFLAGS))
hot%.o:
	$(COMPILE) -w $(MODEL) $(HOT) $(GENERATED) hot$*.cpp
cold%.o:
	$(COMPILE) -w $(MODEL) -O0 $(GENERATED) cold$*.cpp
$(RUNTIME): %.o:
	$(COMPILE) -w $(STANDARD) $(if $(findstring timing,$*),$(COROUTINES)) $(QUICK) verilator/$*.cpp
driver.o:
	$(COMPILE) -w $(MODEL) $(HOT) $(DRIVER_FLAGS) $(if $(filter drivers/%,$(DRIVER)),,$(USER_CFLAGS)) $(DRIVER)
tuned_entry.o:
	$(COMPILE) $(STANDARD) -DPROFILING=$(if $(findstring generate,$(PROFILE_FLAGS)),1,0) drivers/tuned_entry.cpp

# The user's code knows the model by the name that Verilator would have given it. A .c file may be C,
# or C++ as Verilator compiles it.
USER_SOURCE = $(user$*_SOURCE)
USER_C = $(COMPILE) -MMD -O2 -Werror=implicit-int -Werror=implicit-function-declaration $(USER_CFLAGS) -x c $(USER_SOURCE)
USER_CXX = $(COMPILE) $(MODEL) -O2 $(USER_CFLAGS) -x c++ $(USER_SOURCE)
user%.o:
	mkdir -p names$* && for header in $$($(COMPILER) -Iverilator -Iverilator/vltstd $(USER_CFLAGS) \
	    -MM -MG -x c++ $(USER_SOURCE) 2>/dev/null); do case $$header in \
	    V*__Dpi.h) echo '#include "Vdut__Dpi.h"' >names$*/$$header ;; \
	    V*.h) printf '#include "Vdut.h"\n#define %s Vdut\n' $${header%.h} >names$*/$$header ;; \
	esac; done
	{ echo "lockstep: left out, as it does not compile:" $(USER_SOURCE); \
	    case $(USER_SOURCE) in *.c) $(USER_C) -Inames$* ;; *) false ;; esac || $(USER_CXX) -Inames$*; \
	} >user$*.failed 2>&1 && $(RM) user$*.failed || true

# Makes way for the build that uses the profile.
.PHONY: retune
retune:
	$(RM) design.so $(if $(IS_CLANG),,hot*.o driver.o tuned_entry.o)
