#!/usr/bin/env bash
source scripts/test_lib.sh

tidy() {
    find "$1" -name '*.c' -print0 >"$SCRATCH/files"
    [ -s "$SCRATCH/files" ]
    xargs -0 -P "$(nproc)" -I{} clang-tidy --quiet {} -- <"$SCRATCH/files" \
        -std=c11 -D_GNU_SOURCE -I. -Iharness/include -DLOCKSTEP_VERSION='"0"' 2>&1 |
        { grep -E ': (error|warning): ' || true; } | sort -u
}
for folder in sim harness rtl_bind scripts; do
    check "clang-tidy on $folder" tidy "$folder"
done
