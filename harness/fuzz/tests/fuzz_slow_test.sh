#!/usr/bin/env bash
# Fuzzes each reader under the sanitizers, from valid files. `make fuzz` sets the variables for a long
# run. An input that fails is left in build/sanitized.
. scripts/test_lib.sh
FUZZER=$ROOT/build/sanitized/fuzz_readers
read -ra LIMITS <<<"${FUZZ_LIMITS:--seed=1 -runs=400}"
cd "$SCRATCH" || exit

make_samples() {
    "$LOCKSTEP" gen --seed 1 --length 12 -o hex
    "$LOCKSTEP" disasm "$ROOT/rtl_bind/opentpu/tests/recording" -o text
    "$LOCKSTEP" run text --events-out events.txt
    "$LOCKSTEP" run --dut demo-npu --seed 1 --mutant npu-dropped-lane --trace long.trace || true
    "$LOCKSTEP" shrink long.trace -o short.trace
    "$LOCKSTEP" show short.trace --extract timed
    "$LOCKSTEP" nightly --dut demo-npu --seeds 1..2 --mutant npu-dropped-lane -o night || true
    for trace in "$ROOT"/traces/*.trace short.trace; do
        python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read()[20:-4]))' \
            <"$trace" >"${trace##*/}.body"
    done
    sed 's,//.*,,' "$ROOT/rtl_bind/demo_npu/rtl/npu.sv" | tr -d '/$' >npu.sv
    cp "$ROOT/rtl_bind/demo_npu/mutants.json" "$ROOT/rtl_bind/npu/tests/wrapped/soc.json" .
    cp "$ROOT/scripts/nightly_plan.json" plan.json
    cp "$ROOT/harness/nightly/tests/night_v1/night.json" version_1.json
    echo '{"extends": "npu", "mutants": ["mutants.json"]}' >binding.json
    echo '+define+A="b c" -v npu.sv' >inner.f
    printf '%s\n' '# sources' '+incdir+. -y . -full64 -GN=3' '"npu.sv" -F inner.f' >files.f
    echo '{"waivers": [{"signature": "*:protocol:*", "design": "demo-npu", "reason": "r"}]}' >waivers.json
}

# fuzz READER CASE SAMPLE...
fuzz() {
    mkdir -p "$1.d/corpus" "$1.d/merged"
    cp -r "$2" "$1.d/case"
    cp -r night npu.sv mutants.json binding.json inner.f "$1.d"
    cp --backup=numbered "${@:3}" "$1.d/corpus"
    cd "$1.d"
    READER=$1 "$FUZZER" "${LIMITS[@]}" -timeout=60 -artifact_prefix="$FUZZER-$1-" corpus 2>&1 |
        grep -Ev '^#[0-9]+[[:space:]]|^[[:space:]]+NEW_FUNC|^".*Uses: ' | head -n 40
}

check "valid files of every kind are made" make_samples
while read -r reader case samples; do
    # shellcheck disable=SC2053,SC2086 # The one is a pattern, and the other holds some.
    [[ $reader != ${FUZZ_ONLY:-*} ]] || check "fuzzed: $reader" fuzz "$reader" "$case" $samples </dev/null
done <<END
hex hex hex/prog_0.hex
assembly text text/prog_0.s
host-writes text text/poke_0.txt
timing timed timed/timing_0.txt
case hex hex/case.json timed/case.json
log text events.txt
trace hex short.trace
trace-body hex *.body
binding hex binding.json soc.json
mutants hex mutants.json
list hex files.f
verilog hex npu.sv
plan hex plan.json
night hex night/night.json version_1.json
waivers hex waivers.json
END
