# Names the first instruction at which a faulty run of demo_otpu departs from a clean one, as
# "SLICE INDEX", from their two event logs alone. It shares nothing with the model or the checker.
# Usage: awk -f first_difference.awk CLEAN_LOG FAULTY_LOG
BEGIN { CONVFMT = "%.0f"; MXU = 1; QUANTIZER = 2; SILENCE = 10000 }

# Program order: fewest collectives passed, then lowest slice, then lowest index.
function suspect(slice, number,    place) {
    place = sprintf("%09d %03d %09d", collectives_before[slice, number], slice, number)
    if (first == "" || place < first) {
        first = place
        answer = slice " " number
    }
}

# A write that no started instruction can have made goes to the oldest that is unfinished.
function writer(unit) {
    return is_busy[faulty, $2, unit] ? running[$2, unit] : unfinished($2)
}

function unfinished(slice) {
    return (slice, oldest[slice] + 0) in issued ? oldest[slice] + 0 : oldest[slice] - 1
}

function write(number, location, value,    key) {
    key = $2 SUBSEP number SUBSEP location
    if (!faulty) {
        owed[$2, number] += !(key in clean)
        clean[key] = value ""
        return
    }
    made[$2, number] += !(key in written)
    written[key] = value ""
    if ($3 != "acc" && last_writer[$2, location] > number) suspect($2, last_writer[$2, location])
    last_writer[$2, location] = number
}

function write_bytes(unit, space, address, bytes,    k) {
    for (k = 0; 2 * k < length(bytes); k++)
        write(writer(unit), space (address + k), substr(bytes, 2 * k + 1, 2))
}

FNR == 1 { faulty = NR > 1; next }

$3 == "issue" {
    words = $5 $6 $7 $8 $9 $10 $11 $12 $13
    if (!faulty) {
        issued[$2, $4] = words
        collectives[$2] += $6 ~ /(05|40)$/
        collectives_before[$2, $4 + 1] = collectives[$2]
    } else if (issued[$2, $4] != words) {
        suspect($2, $4)
    }
}
# A unit of this core writes for one instruction at a time. The MXU also starts the next.
$3 == "start" {
    unit_of[faulty, $2, $4] = $5
    if (is_busy[faulty, $2, $5]++) next_on[$2, $5] = $4 + 0
    else running[$2, $5] = $4 + 0
}
$3 == "done" && (faulty, $2, $4) in unit_of && is_busy[faulty, $2, unit_of[faulty, $2, $4]] {
    if (--is_busy[faulty, $2, unit_of[faulty, $2, $4]]) running[$2, MXU] = next_on[$2, MXU]
}
$3 == "reg" { write($4 + 0, "reg" $5, $6) }
$3 == "tmem" { for (i = 6; i <= NF; i++) write(writer($4), "tmem" ($5 + i - 6), $i) }
$3 == "dram" { write_bytes($4, "dram", $5, $6) }
$3 == "act" { write_bytes(QUANTIZER, "act" $4 ":", $5, $6) }
$3 == "scale" { write(writer(QUANTIZER), "scale" $4 ":" $5, $6 $7) }
$3 == "acc" { write(writer(MXU), "acc" $4 ":" $5, $6) }

faulty && $3 == "done" {
    if (made[$2, $4] < owed[$2, $4]) suspect($2, $4)
    for (done[$2, $4] = 1; ($2, oldest[$2] + 0) in done; oldest[$2]++) continue
}
faulty && ($3 == "error" || ($3 == "end" && $1 - last_cycle >= SILENCE)) {
    suspect($2, unfinished($2))
}
faulty && $3 == "halt" && ($2, oldest[$2] + 0) in issued { suspect($2, unfinished($2)) }
{ last_cycle = $1 }

END {
    for (key in written) {
        split(key, part, SUBSEP)
        if (!(key in clean) || clean[key] != written[key]) suspect(part[1], part[2])
    }
    print answer
}
