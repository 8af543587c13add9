#!/usr/bin/env bash
# `lockstep model`, and the model against the results of openTPU's own simulator.
# shellcheck source=scripts/test_lib.sh
. scripts/test_lib.sh
BUILT=$(dirname "$LOCKSTEP")

# text_case NAME LINE...
text_case() {
    mkdir -p "$SCRATCH/$1"
    printf '%s\n' "${@:2}" >"$SCRATCH/$1/prog_0.s"
}

listings_match() {
    local listing slice
    for listing in "$SHARED"/vectors/model/*/effects_*.txt.gz; do
        slice=${listing##*_}
        echo "$listing"
        "$LOCKSTEP" model "$(dirname "$listing")" --effects "${slice%%.*}" | cmp - <(zcat "$listing")
    done
}

illegal_cases_fault() {
    local case
    for case in "$SHARED"/vectors/illegal/*; do
        expect_exit 2 "$LOCKSTEP" model "$case" --json
        # shellcheck disable=SC2016
        expect_json --slurpfile case "$case/case.json" '{verdict, index: .fault.index} == $case[0].expect'
    done
}

workloads_end_in_the_right_state() {
    local case hash
    for case in "$SHARED"/bench/*/; do
        hash=$("$BUILT/harness/isa/tools/final_tmem" "$case" | sha256sum)
        [ "${hash%% *}" = "$(jq -r .tmem_sha256 "$case/case.json")" ]
    done
}

listing_shows_last_values_in_order() {
    text_case small 'LI rd=r1 value=-2' 'VOP FILL dst=4 cols=32 b_imm imm=1.0' \
        'VOP ARGMAX dst=1 a=4 cols=2 imm=3' 'VOP COPY dst=50 a=1 rows=2 cols=2 ars=1 drs=1' \
        'QST src=4 kb=1 dst=9 step=0 scales=4 row' 'HALT'
    expect_exit 0 "$LOCKSTEP" model "$SCRATCH/small" --effects 0
    diff <(grep -v '^T 4 ' "$SCRATCH/out") - <<'LISTING'
I 0 0 LI
R 1 fffffffe
I 1 1 VOP
I 2 2 VOP
T 1 3f800000 40400000
I 3 3 VOP
T 50 3f800000 40400000 00000000
I 4 4 QST
M 4 0402013c
M 9 7f
I 5 5 HALT
LISTING
    expect_exit 0 "$LOCKSTEP" model "$SCRATCH/small" --effects 0 --json
    expect_json '.verdict == "pass" and .retired == 6 and (.effects | startswith("I 0 0 LI\n"))'
}

npu_case_is_listed() {
    text_case npu 'LOAD_W data=-3' 'SWAP' 'LOAD_A data=5' 'COMPUTE'
    echo '{"isa": "npu"}' >"$SCRATCH/npu/case.json"
    expect_exit 0 "$LOCKSTEP" model "$SCRATCH/npu" --effects 0
    expect_text '^weight 256 -3$'
    expect_text '^result 0 -15( 0){15}$'
}

host_writes_land_one_at_a_time() {
    text_case host 'WAITW src=64 ge value=2' 'HALT'
    printf '0 10 %s\n' 1 2 3 >"$SCRATCH/host/poke_0.txt"
    expect_exit 0 "$LOCKSTEP" model "$SCRATCH/host" --effects 0
    expect_text '^T 0 00000002$'
}

endless_program_is_incomplete() {
    text_case endless 'LOOP count=-1 body=1' 'NOP' 'HALT'
    expect_exit 2 "$LOCKSTEP" model "$SCRATCH/endless" --json
    expect_json '.verdict == "incomplete" and .retired == 20000000'
    expect_exit 2 "$LOCKSTEP" model "$SCRATCH/endless" --max-steps 9 --json
    expect_json '.retired == 9'
}

bad_requests_are_refused() {
    text_case halt HALT
    expect_exit 0 "$LOCKSTEP" model "$SCRATCH/halt" --max-steps 1
    expect_exit 2 "$LOCKSTEP" model "$SCRATCH/halt" --effects 1
    expect_text 'last slice'
    local setting
    for setting in D=33 D=0 ACT_ROWS=4 DRAM_BYTES=1000 IMEM_WORDS=12 LANES=3; do
        expect_exit 2 "$LOCKSTEP" model "$SCRATCH/halt" --set "$setting"
        expect_text "${setting%=*} .*must be"
    done
}

check_shared "every listing is reproduced byte for byte" listings_match
check_shared "every illegal case faults at its instruction" illegal_cases_fault
check_shared "the workloads end with the right TMEM" workloads_end_in_the_right_state
check "a listing shows last values, in order" listing_shows_last_values_in_order
check "an NPU case is listed" npu_case_is_listed
check "host writes land one at a time" host_writes_land_one_at_a_time
check "an endless program is incomplete" endless_program_is_incomplete
check "bad slices and configurations are refused" bad_requests_are_refused
check "a sample of fp32 inputs is within the error bounds" "$BUILT/sim/otpu/tools/fp_exhaustive" 4099
