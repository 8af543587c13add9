#!/usr/bin/env bash
# The page as a browser builds it, and the JUnit file, with names full of markup.
. harness/nightly/tests/night_lib.sh

NAMES=('<img src=x onerror=alert(1)>' $'"\'><script>document.title=1<\\script>' '&lt;b&gt; ]]> <!--')
CONTROLS=$'bell\a escape\e[31m line\nend'

hostile_night() {
    for name in "${NAMES[@]}" "$CONTROLS" $'not utf-8 \xff'; do
        "$LOCKSTEP" gen --isa npu --seed 1 -o "suite/$name"
    done
    echo '[{"signature": "</code><iframe>", "reason": "<iframe>"}]' >waivers.json
    expect_exit 1 "$LOCKSTEP" nightly --dut demo-npu --mutant npu-last-column-skipped --seeds 1..3 \
        --cases suite --waivers waivers.json -o '<night>'
    [ "$(cat out err | tr -dc '\a\033')" = "" ]
}

junit_keeps_names() {
    xmllint --noout '<night>/junit.xml'
    for index in 1 2 3 4 5; do xml '<night>' "string(//testcase[$index]/@name)"; done >names
    for name in "${NAMES[@]}"; do grep -qxF "suite/$name" names; done
}

# The elements and attributes of junit-10.xsd that we may use.
junit_keeps_to_the_schema() {
    [ "$(xml '<night>' 'count(/testsuites/@*[not(contains(" name time tests failures errors ", concat(" ", name(), " ")))] |
        //testsuite[not(@name and @tests and @failures and @errors)] | //testcase[not(@name)] |
        //testcase/*[not(self::failure or self::error or self::skipped)])')" = 0 ]
    [ "$(xml '<night>' '/testsuites/@tests = count(//testcase) and /testsuites/@failures = count(//failure)')" = true ]
}

similar_buckets_share_a_row() {
    jq '.buckets |= (.[0] | [(.signature += ".a"), (.signature += ".b"),
        (.signature += ".c" | .examples[0].shrunk.program += "SWAP\n")])' '<night>/night.json' >edited.json
    mkdir formats
    mv edited.json formats/night.json
    expect_exit 1 "$LOCKSTEP" report formats -o formats
    cp formats/report.html dom.html
    [ "$(dom "count(//section[@id='buckets']/details)")" = 2 ]
    [ "$(dom "count(//section[@id='buckets']/details[1]/div/details)")" = 2 ]
}

# dom XPATH: its value in the document that Chromium built.
dom() { xmllint --html --xpath "$1" dom.html 2>/dev/null; }

browser_shows_page() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --user-data-dir="$SCRATCH/profile")
    [ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)
    cp '<night>/report.html' alone.html
    chromium "${flags[@]}" --dump-dom "file://$SCRATCH/alone.html" >dom.html
    [ "$(dom 'string(//body/*[1]/h1)')" = DIVERGED ]
    [ "$(dom 'count(//script | //img | //iframe | //link | //@src | //@href | //comment())')" = 0 ]
    for index in 1 2 3 4 5; do dom "string((//td[@class='case'])[$index])"; done >names
    for name in "${NAMES[@]}"; do grep -qxF "suite/$name" names; done

    dom 'string(//header/dl)' | grep "Started.*$(date +%Y).*lockstep nightly --dut demo-npu.*Verilator"
    [ "$(dom 'count(//details[@open])')" = 0 ]
    local bucket="(//section[@id='buckets']/details)[1]" report='<night>/report.json'
    [ "$(dom "count($bucket//svg[@class='tile']/rect[@class='wrong'])")" = \
        "$(jq .divergence.differing "$report")" ]
    [ "$(dom "count($bucket//svg[@class='timeline']/rect[@class='seam wrong'])")" = 1 ]
    [ "$(dom "string($bucket//pre[@class='program'])")" = "$(jq -r '.buckets[0].shrunk.program' "$report")" ]
    [ "$(dom "string($bucket//pre[@class='command'])")" = "$(jq -r '.buckets[0].shrunk.replay' "$report")" ]
    dom "string($bucket)" | grep -E 'lockstep replay .* --wave'
    dom "string($bucket)" | grep 'lockstep show '
    [ "$(dom "count(//section[@id='coverage']//code[@class='hole'])")" = \
        "$(jq '.coverage | .reachable - .hit' "$report")" ]
    dom "string(//section[@id='throughput'])" | grep 'instructions a second'
}

check "control characters in names do not reach the terminal" hostile_night
check "JUnit is well formed and keeps names as text" junit_keeps_names
check "JUnit keeps to Jenkins' schema" junit_keeps_to_the_schema
check "buckets that differ only in a format share a row" similar_buckets_share_a_row
if command -v chromium >/dev/null; then
    check "Chromium shows the page, with names as text" browser_shows_page
else
    skip "Chromium shows the page, with names as text" "no chromium"
fi
