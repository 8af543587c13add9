#!/usr/bin/env bash
# Installs the Debian packages that are missing. With --tests, also what the tests and linters use.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(gcc g++ make binutils libc6-dev verilator libjansson-dev zlib1g-dev libxxhash-dev
    liblz4-dev libsystemc-dev)
test_packages=(libcmocka-dev jq git pkg-config clang-format clang-tidy shellcheck gtkwave chromium
    groff-base libxml2-utils procps clang libclang-rt-14-dev ccache python3 python3-numpy
    python3-pytest mypy)
case "${1:-}" in
--tests) packages+=("${test_packages[@]}") ;;
"") ;;
*) echo "usage: $0 [--tests]" >&2 && exit 2 ;;
esac

missing=()
for package in "${packages[@]}"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
        missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
    echo "Installing: ${missing[*]}"
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

# Debian 12 has neither a current Verilator nor cocotb. Tests that need them skip without them.
if [ "${1:-}" = --tests ] && [ ! -x build/tools/bin/cocotb-config ] && command -v micromamba >/dev/null; then
    echo "Installing conda-forge's verilator and cocotb in build/tools"
    micromamba create -y -q -p "$PWD/build/tools" -c conda-forge verilator cocotb slang-verilog ruff actionlint
fi
