#!/usr/bin/env bash
# Sets up, builds and runs the tests. With --lint, the linters count as tests too.
set -euo pipefail
cd "$(dirname "$0")/.."
case "${1:-}" in
--lint) extra=(scripts/lint/*.sh) ;;
"") extra=() ;;
*) echo "usage: $0 [--lint]" >&2 && exit 2 ;;
esac
scripts/setup.sh --tests
make -s -j"$(nproc)" test EXTRA_TESTS="${extra[*]}"
