# shellcheck shell=bash disable=SC2034
export LC_ALL=C
COST=build/harness/run/tools/cost
MISSED=0

# at_most NAME VALUE TARGET UNIT
at_most() {
    local verdict=
    if ! awk -v value="$2" -v target="$3" 'BEGIN { exit !(value != "" && value + 0 <= target) }'; then
        verdict="  missed"
        MISSED=1
    fi
    printf '%-48s %8.2f %-4s target %s%s\n' "$1" "$2" "$4" "$3" "$verdict"
}
