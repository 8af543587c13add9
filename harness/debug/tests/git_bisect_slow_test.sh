#!/usr/bin/env bash
source harness/debug/tests/record_lib.sh

# commit_edit SED_SCRIPT SUBJECT
commit_edit() {
    sed -i "$1" npu.sv
    git -c user.name=test -c user.email=test@example.invalid commit -qam "$2"
}

git_finds_the_commit_at_fault() {
    git init -q "$SCRATCH/repo"
    cd "$SCRATCH/repo"
    cp "$ROOT/rtl_bind/demo_npu/rtl/npu.sv" .
    git add npu.sv
    commit_edit '1s/$/ /' good
    commit_edit 's/^endmodule/endmodul/' "does not build"
    commit_edit 's/^endmodul/endmodule/' mended
    commit_edit 's/row_sum\[r\] += /row_sum[r] ^= /' "at fault"
    commit_edit '1s/$/ /' later
    first_failure --dut npu --rtl npu.sv
    git bisect start HEAD HEAD~4
    git bisect run "$LOCKSTEP" replay --git-bisect "$SCRATCH/night.trace"
    [ "$(git log -1 --format=%s refs/bisect/bad)" = "at fault" ]

    git bisect reset
    git checkout -q HEAD~2
    expect_exit 0 "$LOCKSTEP" replay --git-bisect "$SCRATCH/night.trace"
    expect_text "design has changed"
    git checkout -q HEAD~1
    expect_exit 125 "$LOCKSTEP" replay --git-bisect "$SCRATCH/night.trace"
    rm npu.sv
    expect_exit 125 "$LOCKSTEP" replay --git-bisect "$SCRATCH/night.trace"
}

check "git bisect run finds the commit at fault" git_finds_the_commit_at_fault
