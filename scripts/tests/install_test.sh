#!/usr/bin/env bash
# Installs what is already built. `make install-test` starts from a tarball and from a clone.
. scripts/test_lib.sh
. scripts/tests/installed.sh
PREFIX=$SCRATCH/moved

staged() {
    make -s install DESTDIR="$SCRATCH/sta ge" PREFIX=/opt/x
    mv "$SCRATCH/sta ge/opt/x" "$PREFIX"
}
check "make install stages a tree that can be moved" staged
check "the installed command runs its main job" runs_its_main_job "$PREFIX"
check "the headers stand alone and both libraries link" libraries_link "$PREFIX"

flags_name_installed_files() {
    local word
    expect_exit 0 "$PREFIX/bin/lockstep" flags --dut npu --ports-only
    expect_text "^(-[^ ]+ )+$PREFIX/share/lockstep/rtl_bind/dpi/lockstep_pkg.sv .*ports_only/"
    expect_text " $PREFIX/lib/liblockstep.so -LDFLAGS -Wl,-rpath,$PREFIX/lib\$"
    for word in $(<"$SCRATCH/out"); do [[ $word == -* || -f $word ]]; done
}
check "flags names the installed files" flags_name_installed_files

manual_is_whole() {
    local command count=0
    groff -man -Tascii -ww -P-cbou "$PREFIX/share/man/man1/lockstep.1" >"$SCRATCH/man" 2>"$SCRATCH/err"
    [ ! -s "$SCRATCH/err" ]
    while read -r command; do
        expect_exit 0 "$LOCKSTEP" "$command" --help
        sed -n '/^Example/,$p' "$SCRATCH/out" | grep "lockstep $command"
        grep -qx "   $command" "$SCRATCH/man"
        count=$((count + 1))
    done < <(sed -n 's/^COMMAND(\(.*\))/\1/p' harness/cli/commands.def)
    [ "$count" -ge 11 ]
}
check "every command has an example and a section in the man page" manual_is_whole

uninstalled() {
    make -s uninstall PREFIX="$PREFIX"
    [ -z "$(find "$PREFIX" -type f)" ]
}
check "make uninstall removes every file" uninstalled
