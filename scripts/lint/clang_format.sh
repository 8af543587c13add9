#!/usr/bin/env bash
source scripts/test_lib.sh

formatted() {
    find sim harness rtl_bind scripts \( -name '*.[ch]' -o -name '*.cpp' \) -print0 |
        xargs -0 clang-format --dry-run --Werror
}
check "clang-format" formatted
