#!/bin/bash
# A configured build must notice libraries that are installed later, as when scripts/test follows meson setup.
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"

# These stand before the real headers, and fail as missing ones do.
mkdir -p absent/{CLI,doctest}
echo '#error not installed' | tee absent/CLI/CLI.hpp >absent/doctest/doctest.h

meson setup build "$project" -Dcuda=disabled -Dmpi=disabled "-Dcpp_args=-I$root/absent" | tee log
grep -E 'Command *: NO' log
grep -E 'Tests *: NO' log

rm -r absent/*
meson setup --reconfigure build "$project" | tee log
grep -E 'Command *: YES' log
grep -E 'Tests *: YES' log
