#!/usr/bin/env bash
# For `make install-test`: from a tarball and from a clone, with the sources gone and no cache.
. scripts/test_lib.sh
. scripts/tests/installed.sh

from_tarball() {
    mkdir "$1"
    tar -xzf "$(make -s dist BUILD="$SCRATCH/dist")" -C "$1" --strip-components=1
}
from_clone() { git clone -q "file://$ROOT" "$1"; }

install_from() {
    "from_$1" "$SCRATCH/source"
    make -s -C "$SCRATCH/source" -j "$(nproc)" install PREFIX="$SCRATCH/$1"
    rm -rf "$SCRATCH/source"
}

for origin in tarball clone; do
    export LOCKSTEP_CACHE=$SCRATCH/$origin-cache
    check "it installs from a $origin" install_from "$origin"
    check "from a $origin, the command runs its main job" runs_its_main_job "$SCRATCH/$origin"
    check "from a $origin, the libraries link" libraries_link "$SCRATCH/$origin"
done
