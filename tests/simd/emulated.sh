#!/bin/bash
# Runs the vector engine's tests under qemu-user: those of a build on x86 processors without AVX-512
# and without AVX, or those of a cross build for aarch64.
# Usage: emulated.sh x86 BUILD_FOLDER | emulated.sh aarch64
set -euo pipefail
# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/../../scripts/prepare.sh"
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
export CROSSFFT_PROFILE=$root/no-profile.json CROSSFFT_TEST_LENGTHS=${CROSSFFT_TEST_LENGTHS:-70}

on_x86() {
  install_missing qemu-user:qemu-x86_64 || exit 77
  # Unlike a processor, qemu faults on the lanes that a masked load leaves out.
  export CROSSFFT_TEST_END_FENCES=0
  for cpu in Nehalem Haswell; do
    qemu-x86_64 -cpu "$cpu" "$1/tests/simd/test-simd" -tse=large 2>"$root/log" || { cat "$root/log" && exit 1; }
  done
}

on_aarch64() {
  install_missing qemu-user:qemu-aarch64 g++-aarch64-linux-gnu:aarch64-linux-gnu-g++ || exit 77
  meson setup "$root" "$project" --cross-file "$project/tests/simd/aarch64.ini" -Dwerror=true \
    -Doptimization=1 -Dunity_size=1000 -Dtests=enabled -D{fftw,cuda,mpi,cli}=disabled
  ninja -C "$root" tests/simd/test-simd
  qemu-aarch64 -L /usr/aarch64-linux-gnu "$root/tests/simd/test-simd" -tse=large
}

"on_$1" "${@:2}"
