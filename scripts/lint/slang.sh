#!/usr/bin/env bash
# Verilator accepts more than IEEE 1800 does.
source scripts/test_lib.sh
source scripts/lint/designs.inc

# The openTPU probe's defaults for absent names need Verilator, so here the stand-in has every name.
lint() {
    check "slang: $1" build/tools/bin/slang --quiet --single-unit --timescale 1ns/1ps \
        -DOTPU_LATER -DOTPU_EVERY_NAME --top "${@:2}"
}
each_design lint
