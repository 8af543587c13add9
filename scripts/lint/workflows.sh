#!/usr/bin/env bash
source scripts/test_lib.sh

workflows_are_valid() {
    find .github docs rtl_bind scripts -name '*.yml' -print0 | xargs -0 build/tools/bin/actionlint
}
check "actionlint" workflows_are_valid
