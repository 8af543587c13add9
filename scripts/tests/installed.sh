# shellcheck shell=bash
# What an installed tree must do. Each function takes its prefix.

runs_its_main_job() {
    local lockstep=$1/bin/lockstep
    cd "$(mktemp -d "$SCRATCH/unrelated.XXXXXX")" || return
    expect_exit 0 "$lockstep" doctor
    expect_text "probes +$1/share/lockstep"
    expect_exit 0 "$lockstep" run --dut demo-otpu --seed 1
    expect_exit 0 "$lockstep" run --dut demo-npu --seed 1
    expect_exit 1 "$lockstep" run --dut demo-npu --seed 1 --mutant npu-bug-001 --trace bug.trace
    expect_exit 1 "$lockstep" replay bug.trace
}

# Every header must stand alone, and a program must link both ways.
libraries_link() {
    export PKG_CONFIG_PATH=$1/lib/pkgconfig
    local cflags shared static header
    read -ra cflags < <(pkg-config --cflags lockstep)
    read -ra shared < <(pkg-config --libs lockstep)
    read -ra static < <(pkg-config --static --libs lockstep)
    while read -r header; do
        cc -std=c11 -Wall -Werror -fsyntax-only "${cflags[@]}" -include "$header" -x c /dev/null
    done < <(find "$1/include" -name '*.h')
    cc "$ROOT/scripts/tests/library_user.c" "${cflags[@]}" "${shared[@]}" -o "$SCRATCH/shared"
    LD_LIBRARY_PATH=$1/lib "$SCRATCH/shared"
    cc "$ROOT/scripts/tests/library_user.c" "${cflags[@]}" -static "${static[@]}" -o "$SCRATCH/static"
    "$SCRATCH/static"
}
