#!/usr/bin/env bash
# Runs the tutorial's commands in one shell, and finds every line that it shows in their output.
source scripts/test_lib.sh

prints_what_the_page_shows() {
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    sed -n '/^```console/,/^```$/{/^```/!p}' docs/tutorial.md | grep -vxF ... >"$SCRATCH/shown"
    mkdir -p "$SCRATCH/clone/build"
    ln -s "$LOCKSTEP" "$SCRATCH/clone/build/lockstep"
    ln -s "$ROOT/rtl_bind" "$SCRATCH/clone"
    cd "$SCRATCH/clone"
    # Each command is echoed as the page has it. `echo $?` must still see the one before.
    while IFS= read -r line; do
        # shellcheck disable=SC2016 # The inner shell expands these.
        printf 'status=$?; echo %q; (exit $status)\n%s\n' "$line" "${line#\$ }"
    done < <(grep '^\$ ' ../shown) >commands
    bash commands >../printed
    [ "$(grep -c '^\$ lockstep' ../printed)" -ge 6 ]
    diff --minimal ../shown ../printed >../difference || true
    if grep '^<' ../difference; then return 1; fi
}

check "the tutorial's commands print what it shows" prints_what_the_page_shows
