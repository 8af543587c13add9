#!/usr/bin/env bash
# A checkout's simulator as the reference, on a stand-in.
source scripts/test_lib.sh
CHECKOUT=$ROOT/harness/isa/python/tests/stand_in
cd "$SCRATCH" || exit

for LOCKSTEP_PYTHON in "${LOCKSTEP_PYTHON:-python3}" /usr/bin/python3 ''; do
    "$LOCKSTEP_PYTHON" -c 'import numpy' 2>/dev/null && break
done
export LOCKSTEP_PYTHON
[ -n "$LOCKSTEP_PYTHON" ] || { skip "a checkout as the reference" "no Python with numpy" && exit; }

# program LINE...
program() {
    rm -rf case
    mkdir case
    printf '%s\n' "$@" >case/prog_0.s
    printf 'abcdefghijklmnop' >case/dram_0.bin
}

simulate() { "$LOCKSTEP" model case --reference "$CHECKOUT" "$@"; }

# lists_as_built_in SLICE [OPTION...]
lists_as_built_in() {
    "$LOCKSTEP" model case --effects "$@" >built-in
    expect_exit 0 simulate --effects "$@"
    diff built-in out
}

# effects_are LINES [OPTION...]: apart by semicolons, and without the I lines.
effects_are() {
    expect_exit 0 simulate --effects 0 "${@:2}"
    diff <(grep -v '^I' out | paste -sd';') - <<<"$1"
}

loops_waits_and_chains() {
    program 'LI rd=r1 value=4' 'LOOP count=2 body=3' 'LD dst=r1+8 src=r1 words=2' \
        'ST dst=r1+64 src=r1+8 words=2' 'ADDI rd=r1 value=r1+4' 'WAITW dst=3 src=128 value=9' \
        'LI rd=r2 value=1' 'ST dst=256 src=0 words=8' 'WAITW dst=4 src=256 value=1' \
        'LI rd=r1 value=256' 'HALT chain program=r1 count=r2'
    printf '%s\n' '5 20 8' '6 20 9' '7 40 1' >case/poke_0.txt
    lists_as_built_in 0
    [ "$(grep -c HALT out)" = 2 ]
}

collectives() {
    program 'LD dst=0 src=0 words=4' BAR 'GATHER dst=100 src=0 cols=2 slice_stride=8' HALT
    { echo NOP; cat case/prog_0.s; } >case/prog_1.s
    echo '{"config": {"S": 2}}' >case/case.json
    lists_as_built_in 0
    lists_as_built_in 1
    echo HALT >case/prog_1.s
    expect_exit 2 simulate --json
    expect_json '.verdict == "illegal" and (.fault.rule | test("slice 1 has halted"))'
}

own_instructions_and_keys() {
    program 'STAMP w1|=2' 'MM out=32' 'LI rd=r1 value=1 w2|=0xf' HALT
    local twos=0202020202020202
    effects_are "A 1 0 3f800000 00020000 $twos;A 2 0 3f800000 00020000 $twos;C 0 1608 0 0;C 1 1608 0 0;T 32 44c90000 00000000 00000000;T 48 44c90000 00000000 00000000;R 1 0000000f00000001" \
        --set D=8 --set ST16=bf16 --set AW=36 --set TURBO=on --set DRAM_BYTES=0x1000000000
    grep -qx 'I 0 0 STAMP' out
    program 'VOP GELU'
    expect_exit 0 "$LOCKSTEP" asm case/prog_0.s -o gelu.hex --reference "$CHECKOUT"
    grep -qx 00190000 gelu.hex
    expect_exit 2 simulate --set DUAL=1
    expect_text 'DUAL'
}

any_indexing_is_followed() {
    program NOP HALT
    SABOTAGE='self.tmem[8:16].reshape(2, 4).T[1:3, 1] = [1, 2]; self.tmem[np.array([-1])] = 3
self.tmem.view("u1")[21] = 4; self.dram[:8].view("u2")[np.array([False, True] * 2)] = 0x506
self.dram[16:32].reshape(4, 4)[[0, 2], [1, 3]] = 7; self.tmem[:2].copy()[0] = 8; self.R[3:4] = [9]' \
        effects_are 'R 3 00000009;T 5 00000400;T 13 00000001 00000002;T 65535 00000003;M 2 0605;M 6 0605;M 17 07;M 27 07'
}

# The host's write races with a program that reads its word, which only the reads can show.
reads_are_reported() {
    program 'MM weights=64' HALT
    local address
    for address in 128:2 160:0 192:2 256:0; do
        printf '2 %x 0\n' $((${address%:*} / 4)) >case/poke_0.txt
        { echo '# lockstep events 1'; printf '%s\n' '1 0 begin' "2 0 host ${address%:*} 00000000" \
            '3 0 issue 0 0 00000020 00000040 00000000 00000000 00000000 00000000 00010000 00000000' \
            '3 0 start 0 1' '4 0 acc 0 '{0..2}' 0' '4 0 acc 1 '{16..18}' 0' \
            '5 0 tmem 1 0 00000000 00000000 00000000' '5 0 tmem 1 16 00000000 00000000 00000000' '6 0 done 0' \
            '7 0 issue 1 1 00000001 00000000 00000000 00000000 00000000 00000000 00000000 00000000' \
            '7 0 done 1' '8 0 halt' '99 0 end'; } >log
        expect_exit "${address#*:}" "$LOCKSTEP" check case --events log --reference "$CHECKOUT" --json
        expect_json '.verdict == "pass" or .verdict == "illegal"'
    done
}

# The sums land between the two instructions, beside the results.
fused_sums() {
    program 'VOP EXP2SUB dst=8 imm=10' 'VOP RSUM' HALT
    expect_exit 0 "$LOCKSTEP" asm case/prog_0.s -o words.hex
    words() { cat words.hex <(yes 00000000) | sed -n "$1,+7p;$(($1 + 7))q" | paste -sd' ' || true; }
    printf '%s\n' '# lockstep events 1' '1 0 begin' "2 0 issue 0 0 $(words 1)" '2 0 start 0 3' \
        '3 0 tmem 3 8 00000007 00000007' '4 0 done 0' '5 0 tmem 3 10 00000046 00000047' \
        "6 0 issue 1 1 $(words 9)" '6 0 start 1 3' '7 0 done 1' "8 0 issue 2 2 $(words 17)" \
        '8 0 done 2' '9 0 halt' '99 0 end' >log
    expect_exit 0 "$LOCKSTEP" check case --events log --reference "$CHECKOUT"
    sed -i 's/00000047/00000048/' log
    expect_exit 1 "$LOCKSTEP" check case --events log --reference "$CHECKOUT" --json --trace bug.trace
    expect_json '.divergence | .index == 1 and .kind == "value" and .location.word == 11'
    program 'VOP EXP2SUB dst=8 imm=10' 'ST dst=0 src=8 words=2' 'ST dst=0 src=8 words=3' HALT
    expect_exit 2 simulate --json
    expect_json '.verdict == "illegal" and .fault.index == 2'
}

# ends_as VERDICT PATTERN STATEMENT...
ends_as() {
    program 'LI rd=r1' NOP HALT
    local statement
    for statement in "${@:3}"; do
        SABOTAGE=$statement expect_exit 2 simulate --json
        # shellcheck disable=SC2016
        expect_json --arg verdict "$1" --arg wanted "$2" \
            '.verdict == $verdict and (.message // .fault.rule | test($wanted; "p"))'
    done
}

what_is_no_checkout() {
    program HALT
    expect_exit 2 "$LOCKSTEP" model case --reference case
    expect_text 'has no opentpu/isasim.py'
    cp -r "$CHECKOUT" fork
    sed -i 's/def _gather/def _exchange/' fork/opentpu/isasim.py
    expect_exit 2 "$LOCKSTEP" model case --reference fork
    expect_text 'has no Machine._gather'
    sed 's/fp32.i2f(sums)/sums.astype("f4")/' "$CHECKOUT/opentpu/isasim.py" >fork/opentpu/isasim.py
    program MM HALT
    expect_exit 2 "$LOCKSTEP" model case --reference fork
    expect_text 'accumulators cannot be seen'
    echo 'import absent' >>fork/opentpu/isa.py
    expect_exit 2 "$LOCKSTEP" model case --reference fork
    expect_text "No module named 'absent'.*LOCKSTEP_PYTHON"
}

# The stand-in would refuse most of this program, which must not make the generator try another.
programs_suit_the_checkout() {
    local based='^(LD .*src|ST dst)=r[0-9]'
    "$LOCKSTEP" gen --reference "$CHECKOUT" --seed 1 --length 500 --text -o narrow
    grep -E "$based" narrow/prog_0.s
    grep -q '^QACT' narrow/prog_0.s
    "$LOCKSTEP" gen --reference "$CHECKOUT" --seed 1 --length 500 --text -o wide --set AW=36
    grep -q '^LD ' wide/prog_0.s
    expect_exit 1 grep -E "$based|^RLD.* bound" wide/prog_0.s
}

check "generated programs do not rely on addresses that wrap where they do not" programs_suit_the_checkout
check "loops, host waits and chains list as in the built-in model" loops_waits_and_chains
check "collectives list as in the built-in model" collectives
check "the checkout's own instructions, accumulators and keys" own_instructions_and_keys
check "a store through any view or index is followed" any_indexing_is_followed
check "strided reads are reported, and no more" reads_are_reported
check "fused sums are vouched for, and may not be touched before" fused_sums
check "a SimError is an illegal program" ends_as illegal '^too wide$' 'raise SimError("too wide")'
check "any other exception is a crash" ends_as error 'NOP, pc 1.*crashed.*isasim.py", line' 'np.zeros(0).max()'
check "a write that bypasses the adapter is an error" ends_as error bypassed \
    'self.tmem.fill(1)' 'np.copyto(self.dram[:4], 1)' 'self.act += 1' 'np.add.at(self.tmem, 0, 1)' \
    'np.add.at(np.asarray(self.tmem), 0, 1)' 'self.tmem.flat[0] = 1' 'self.tmem = self.tmem.copy()' \
    'self.cache = np.zeros(1)' 'self.R = list(self.R)' 'list.__setitem__(self.R, 1, 1)' \
    'import ctypes; ctypes.memset(self.dram.ctypes.data, 1, 1)'
check "what the adapter cannot follow is named" what_is_no_checkout
