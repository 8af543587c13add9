#!/usr/bin/env bash
# Installs the Debian packages that are missing. An option adds what these need:
#   --tests  the quick tests    --all  every test and linter    --arm64  make test-arm64
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(gcc g++ make binutils libc6-dev verilator libjansson-dev zlib1g-dev libxxhash-dev
    liblz4-dev libsystemc-dev)
test_packages=(libcmocka-dev jq git pkg-config groff-base libxml2-utils procps gtkwave chromium
    ccache python3 python3-numpy python3-pytest)
slow_test_packages=(clang libclang-rt-14-dev clang-format clang-tidy shellcheck mypy)
arm64_packages=(jq gcc-aarch64-linux-gnu qemu-user libjansson-dev:arm64 zlib1g-dev:arm64
    libcmocka-dev:arm64)
case "${1:-}" in
--tests) packages+=("${test_packages[@]}") ;;
--all) packages+=("${test_packages[@]}" "${slow_test_packages[@]}") ;;
--arm64) packages+=("${arm64_packages[@]}") ;;
"") ;;
*) echo "usage: $0 [--tests|--all|--arm64]" >&2 && exit 2 ;;
esac

missing=()
for package in "${packages[@]}"; do
    # With a second architecture, a bare name may have a line for each.
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
        missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
    echo "Installing: ${missing[*]}"
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
    [ "${1:-}" != --arm64 ] || "${as_root[@]}" dpkg --add-architecture arm64
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

# Debian 12 has none of these, or none that is new enough.
if [ "${1:-}" = --all ] && [ ! -x build/tools/bin/slang ]; then
    command -v micromamba >/dev/null || {
        echo "$0: --all needs micromamba on the PATH, to install tools from conda-forge" >&2
        exit 2
    }
    echo "Installing conda-forge's Verilator, cocotb and linters in build/tools"
    micromamba create -y -q -p "$PWD/build/tools" -c conda-forge verilator cocotb slang-verilog \
        ruff actionlint
fi
