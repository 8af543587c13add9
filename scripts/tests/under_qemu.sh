#!/usr/bin/env bash
# Usage: under_qemu.sh BUILD UNIT_TEST...
# Runs the model's tests on an arm64 build, through a launcher for each of its programs.
set -euo pipefail
build=$1
shift
launchers=$(mktemp -d)
trap 'rm -r "$launchers"' EXIT

while read -r program; do
    mkdir -p "$(dirname "$launchers/$program")"
    printf '#!/usr/bin/env bash\nexec qemu-aarch64 %q "$@"\n' "$(realpath "$build/$program")" \
        >"$launchers/$program"
    chmod +x "$launchers/$program"
done < <(find "$build" -type f -executable -printf '%P\n')

LOCKSTEP=$launchers/lockstep scripts/run_tests.sh harness/isa/tests/model_test.sh \
    "${@/#$build/$launchers}"
