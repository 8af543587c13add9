#!/usr/bin/env bash
source scripts/test_lib.sh

check "ruff" build/tools/bin/ruff check --no-cache harness rtl_bind scripts
check "mypy" mypy --strict --cache-dir "$SCRATCH" harness/isa/python/lockstep
for model in rtl_bind/examples/*/*.py; do
    check "mypy on $model" env MYPYPATH=harness/isa/python mypy --strict --cache-dir "$SCRATCH" "$model"
done
