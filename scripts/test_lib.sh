# shellcheck shell=bash
# Sourced by every *_test.sh. Tests start in the repository root and print one TAP line a check.
set -u
ROOT=$PWD
LOCKSTEP=${LOCKSTEP:-$ROOT/build/lockstep}
SHARED=${LOCKSTEP_SHARED:-$ROOT/../shared}
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT

# check NAME COMMAND...: passes when COMMAND does. A function stops at its first failing line.
check() {
    local name=$1
    shift
    (
        set -eE -o pipefail
        trap 'echo "failed at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
        "$@"
    ) >"$SCRATCH/check.log" 2>&1
    # Testing the subshell directly would switch its `set -e` off.
    local status=$?
    if [ $status -eq 0 ]; then
        echo "ok - $name"
    else
        echo "not ok - $name"
        tail -n 40 "$SCRATCH/check.log" | sed 's/^/#   /'
    fi
}

# skip NAME REASON
skip() { echo "ok - $1 # SKIP $2"; }

# check_shared NAME COMMAND...: as check, but skipped when the outside vectors are absent.
check_shared() {
    if [ -d "$SHARED/vectors" ]; then check "$@"; else skip "$1" "no ../shared"; fi
}

# expect_exit CODE COMMAND...: keeps the output in $SCRATCH/out and $SCRATCH/err.
expect_exit() {
    local wanted=$1 status=0
    shift
    "$@" >"$SCRATCH/out" 2>"$SCRATCH/err" || status=$?
    [ "$status" -eq "$wanted" ] && return
    echo "exit $status, not $wanted: $*"
    tail -n 30 "$SCRATCH/out" "$SCRATCH/err"
    return 1
}

# expect_json [JQ_OPTION...] FILTER: the last expect_exit printed JSON for which FILTER is true.
expect_json() {
    [ -s "$SCRATCH/out" ] && jq -e "$@" "$SCRATCH/out" >/dev/null && return
    echo "not true: $*"
    head -c 2000 "$SCRATCH/out"
    return 1
}

# expect_text PATTERN: the last expect_exit printed a line that matches, on either stream.
expect_text() {
    grep -qE -- "$1" "$SCRATCH/out" "$SCRATCH/err" && return
    echo "no line matches: $1"
    tail -n 30 "$SCRATCH/out" "$SCRATCH/err"
    return 1
}
