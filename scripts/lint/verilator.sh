#!/usr/bin/env bash
# With Debian's Verilator and the current one.
source scripts/test_lib.sh
source scripts/lint/designs.inc

lint() {
    check "$version: $1" "$verilator" --lint-only -Wall --timing --timescale 1ns/1ps --top-module "${@:2}"
}

for verilator in verilator build/tools/bin/verilator; do
    version=$("$verilator" --version | cut -d' ' -f1-2)
    each_design lint
done
