# The command finds its files relative to itself, so an installed tree may be moved.
PREFIX ?= /usr/local
DESTINATION := $(DESTDIR)$(PREFIX)
RELEASE := lockstep-$(VERSION)
MODEL_HEADERS := $(addprefix sim/,bit_field.h effects.h instruction_table.h sparse_memory.h \
    npu/encoding.h npu/npu.h otpu/encoding.h otpu/otpu.h)

.PHONY: install uninstall dist install-test
$(BUILD)/lockstep.1: $(BUILD)/lockstep scripts/man_page.sh
	scripts/man_page.sh $< >$@

install: all $(BUILD)/lockstep.1
	install -D -t '$(DESTINATION)/bin' $(BUILD)/lockstep
	install -D -m 644 -t '$(DESTINATION)/lib' $(BUILD)/liblockstep.a $(BUILD)/liblockstep.so
	install -D -m 644 -t '$(DESTINATION)/include' harness/include/*.h
	install -D -m 644 -t '$(DESTINATION)/lib/pkgconfig' scripts/make/lockstep.pc
	sed -i 's/@VERSION@/$(VERSION)/' '$(DESTINATION)/lib/pkgconfig/lockstep.pc'
	install -D -m 644 -t '$(DESTINATION)/share/man/man1' $(BUILD)/lockstep.1
	install -D -m 644 -t '$(DESTINATION)/share/doc/lockstep' README.md LICENSE
	cp -r docs '$(DESTINATION)/share/doc/lockstep/'
	@for file in $(MODEL_HEADERS); do \
	    install -D -m 644 $$file '$(DESTINATION)/include/lockstep/'$$file || exit; done
	@for file in $$(find rtl_bind -type f -not -path "*/tests/*"); do \
	    install -D -m 644 $$file '$(DESTINATION)/share/lockstep/'$$file || exit; done
	@for file in $$(cd harness/isa/python && find lockstep -name '*.py' -o -name py.typed); do \
	    install -D -m 644 harness/isa/python/$$file '$(DESTINATION)/share/lockstep/python/'$$file || exit; done

uninstall:
	cd '$(DESTINATION)' && $(RM) -r bin/lockstep lib/liblockstep.a lib/liblockstep.so \
	    lib/pkgconfig/lockstep.pc include/lockstep*.h include/lockstep share/man/man1/lockstep.1 \
	    share/doc/lockstep share/lockstep

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/$(RELEASE).tar.gz --sort=name --owner=0 --group=0 \
	    --exclude=traces/out --exclude=__pycache__ --transform 's,^,$(RELEASE)/,S' \
	    $(wildcard Makefile README.md LICENSE .ci .clang-* .github .gitignore) \
	    $(wildcard docs harness rtl_bind scripts sim traces)
	@echo $(BUILD)/$(RELEASE).tar.gz

# Builds the command twice from nothing, so it is not part of `make test`.
install-test: all
	@scripts/run_tests.sh scripts/tests/release_check.sh
