# shellcheck shell=bash
# Records a divergence in $SCRATCH/night.trace, with its result in recorded.json.
source scripts/test_lib.sh

record() {
    expect_exit 1 "$LOCKSTEP" run --length 1000 --trace "$SCRATCH/night.trace" --json "$@"
    cp "$SCRATCH/out" "$SCRATCH/recorded.json"
}

# first_failure OPTION...: records the first seed that diverges.
first_failure() {
    for seed in $(seq 20); do
        record --seed "$seed" "$@" && return
    done
    return 1
}
