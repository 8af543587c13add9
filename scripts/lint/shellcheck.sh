#!/usr/bin/env bash
source scripts/test_lib.sh

scripts_are_clean() {
    find sim harness rtl_bind scripts traces -name '*.sh' -print0 | xargs -0 shellcheck -x .ci/run
}
check "shellcheck" scripts_are_clean
