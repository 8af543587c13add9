# shellcheck shell=bash disable=SC2034
export LC_ALL=C
COST=build/harness/run/tools/cost
MISSED=0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# judge OPERATOR NAME VALUE TARGET UNIT
judge() {
    local verdict=
    if ! awk -v value="$3" -v target="$4" "BEGIN { exit !(value != \"\" && value + 0 $1 target) }"; then
        verdict="  missed"
        MISSED=1
    fi
    printf '%-48s %8.2f %-4s target %s %s%s\n' "$2" "$3" "$5" "$1" "$4" "$verdict"
}
at_most() { judge '<=' "$@"; }
at_least() { judge '>=' "$@"; }

# side_by_side SECONDS KIND CASE KIND CASE [KEY=VALUE]: leaves $scratch/1.json and 2.json.
# The two share one core in turns of a few milliseconds, so a noisy machine slows both alike.
side_by_side() {
    local core
    core=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
    taskset -c "$core" "$COST" "$2" "$1" "$3" >"$scratch/1.json" &
    taskset -c "$core" "$COST" "$4" "$1" "${@:5}" >"$scratch/2.json"
    wait $!
}

# percent_more JQ_FIGURE: of the second run over the first.
percent_more() {
    jq -s "map($1) | 100 * (.[1] / .[0] - 1)" "$scratch"/[12].json
}
