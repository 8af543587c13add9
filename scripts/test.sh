#!/usr/bin/env bash
# Sets up, builds and runs the quick tests. --all adds the slow ones, the sanitizers and the linters.
set -euo pipefail
cd "$(dirname "$0")/.."
case "${1:-}" in
--all | --lint) packages=--all target=test-all ;;
"") packages=--tests target=test ;;
*) echo "usage: $0 [--all]" >&2 && exit 2 ;;
esac
scripts/setup.sh "$packages"
make -s -j"$(nproc)" "$target"
