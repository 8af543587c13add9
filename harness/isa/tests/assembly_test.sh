#!/usr/bin/env bash
# `lockstep asm` and `lockstep disasm`.
# shellcheck source=scripts/test_lib.sh
. scripts/test_lib.sh

# The words of a hex file, without the trailing zeros that it may leave out.
words_of() { sed -z 's/\(00000000\n\)*$//' "$1"; }

vectors_round_trip() {
    local case program
    for case in "$SHARED"/vectors/*/*/ "$SHARED"/bench/*/; do
        echo "$case"
        "$LOCKSTEP" disasm "$case" -o "$SCRATCH/text" --force
        "$LOCKSTEP" asm "$SCRATCH/text" -o "$SCRATCH/hex"
        for program in "$case"/prog_*.hex; do
            cmp <(words_of "$program") <(words_of "$SCRATCH/hex/${program##*/}")
        done
    done
}

single_files_round_trip() {
    printf '\xef\xbb\xbf# count\r\nli rd=r1, value=5 ; five\r\n\r\nHalt\r\n' >"$SCRATCH/a.s"
    expect_exit 0 "$LOCKSTEP" asm "$SCRATCH/a.s" -o "$SCRATCH/a.hex"
    expect_exit 0 "$LOCKSTEP" disasm "$SCRATCH/a.hex" --json
    expect_json '.programs == [["LI rd=r1 value=5", "HALT"]]'
    "$LOCKSTEP" disasm "$SCRATCH/a.hex" >"$SCRATCH/printed.s"
    "$LOCKSTEP" asm "$SCRATCH/printed.s" >"$SCRATCH/printed.hex"
    expect_exit 0 "$LOCKSTEP" disasm "$SCRATCH/printed.hex" -o "$SCRATCH/made"
    expect_exit 0 "$LOCKSTEP" model "$SCRATCH/made" --effects 0
    expect_text '^R 1 00000005$'
    echo SWAP >"$SCRATCH/npu.s"
    expect_exit 0 "$LOCKSTEP" asm "$SCRATCH/npu.s" --isa npu
    expect_text '^0000026b '
}

errors_give_file_line_and_cause() {
    printf 'NOP\n\nLD words=many\n' >"$SCRATCH/bad.s"
    expect_exit 2 "$LOCKSTEP" asm "$SCRATCH/bad.s"
    expect_text "bad.s:3: words is 'many'"
    expect_exit 2 "$LOCKSTEP" disasm "$SCRATCH/absent"
    expect_text 'absent: No such file'
}

edited_text_is_not_overwritten() {
    mkdir "$SCRATCH/edited"
    echo 'HALT # mine' >"$SCRATCH/edited/prog_0.s"
    expect_exit 2 "$LOCKSTEP" asm "$SCRATCH/edited" -o "$SCRATCH/edited"
    expect_exit 2 "$LOCKSTEP" disasm "$SCRATCH/edited" -o "$SCRATCH/edited/prog_0.s"
    grep -q mine "$SCRATCH/edited/prog_0.s"
}

check_shared "every vector case round-trips" vectors_round_trip
check "single files round-trip, also as printed" single_files_round_trip
check "errors give the file, the line and the cause" errors_give_file_line_and_cause
check "edited text is not overwritten" edited_text_is_not_overwritten
