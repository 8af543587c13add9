#!/usr/bin/env bash
source scripts/test_lib.sh
folders=(harness rtl_bind scripts)

check "ruff" build/tools/bin/ruff check --no-cache "${folders[@]}"
