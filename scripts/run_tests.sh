#!/usr/bin/env bash
# Runs the given test programs on all cores and totals their TAP lines.
# After --no-skips, a skipped check counts as a failed one.
set -u
export NO_SKIPS=
if [ "${1:-}" = --no-skips ]; then
    NO_SKIPS=1
    shift
fi
export CMOCKA_MESSAGE_OUTPUT=TAP
LOGS=$(mktemp -d)
export LOGS
trap 'rm -rf "$LOGS"' EXIT

run_one() {
    local log="$LOGS/${1//\//_}" status=0
    "$1" >"$log" 2>&1 </dev/null || status=$?
    sed -i '/^not ok [0-9]* # SKIP/s/^not //' "$log" # How cmocka reports a skip.
    [ -z "$NO_SKIPS" ] || sed -i '/^ok.*# SKIP/s/^/not /' "$log"
    if ! grep -q '^not ok' "$log"; then
        [ $status -eq 0 ] || echo "not ok - exit status $status" >>"$log"
        grep -q '^ok' "$log" || echo "not ok - no check ran" >>"$log"
    fi
    if grep -q '^not ok' "$log"; then
        printf 'FAIL %s\n%s\n' "$1" "$(grep -v '^ok' "$log")"
    else
        echo "pass $1 ($(grep -c '^ok' "$log") checks, $SECONDS s)"
    fi
    grep '^ok.*# SKIP' "$log" | sed 's/^ok[ 0-9]*-\?/  skipped:/'
}
export -f run_one

# shellcheck disable=SC2016 # The inner shell expands $1.
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" bash -c 'run_one "$1"' _
count() { cat "$LOGS"/* | grep -c "$1"; }
skipped=$(count '^ok.*# SKIP')
failed=$(count '^not ok')
[ "$skipped" -eq 0 ] || echo "$skipped skipped"
echo "$(($(count '^ok') - skipped)) passed, $failed failed"
[ "$failed" -eq 0 ]
