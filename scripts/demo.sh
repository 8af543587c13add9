#!/usr/bin/env bash
# Sets up, builds, checks both bundled designs, then catches a bug put into one of them.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh
make -s -j"$(nproc)"

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

show build/lockstep run --dut demo-npu --seed 1 --length 1000
show build/lockstep run --dut demo-otpu --seed 1 --length 1000
status=0
show build/lockstep run --dut demo-otpu --seed 1 --length 1000 --mutant fp-tie-away \
    --trace traces/out/demo.trace || status=$?
if [ $status -ne 1 ]; then
    echo "The injected bug should have given exit code 1, not $status." >&2
    exit 1
fi
printf '\nBoth clean designs passed, and the injected bug was caught.\n'
