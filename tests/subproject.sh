#!/bin/bash
# Builds and runs a Meson project that fetches the last commit of this checkout through a wrap file.
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"

cp "$project"/tests/consumer/* "$project"/examples/{spaced_signals.cpp,tones_in_c.c} .
mkdir subprojects
cat >subprojects/crossfft.wrap <<WRAP
[wrap-git]
url = file://$project
revision = head

[provide]
dependency_names = crossfft, crossfft-fftw3, crossfft-mpi
WRAP
meson setup build --force-fallback-for=crossfft -Ddebug=false -Dcrossfft:cuda=disabled -Dcrossfft:avx=false
meson test -C build --print-errorlogs
