#!/bin/bash
# Compiles the cuFFT backend for the default GPUs, and a user's CUDA file, with the oldest toolkit
# that is supported. The toolkit comes from conda-forge.
set -euo pipefail
# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/../../scripts/prepare.sh"
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

toolkit=$project/.cache/cuda-12.0
# cuFFT is opened at run time, so its headers are enough. These are 12.1's, which has the same cuFFT 11.0.
[[ -n $(compgen -G "$toolkit/targets/*/include/cufftXt.h") ]] || {
  micromamba create -q -y -p "$toolkit" -c conda-forge cuda-{nvcc-impl,cudart-dev,cudart-static,version}=12.0 &&
    micromamba install -q -y -p "$toolkit" -c conda-forge --no-deps libcufft-dev=11.0.2.54
} || { say "CUDA 12.0 cannot be installed; that needs micromamba and a network" && exit 77; }
PATH=$toolkit/bin:$PATH
cd "$root"

meson setup . "$project" -Dcuda=enabled -Dwerror=true -Doptimization=0 -Dunity=off -D{mpi,cli,tests}=disabled | tee log
grep 'GPU *: cuFFT, CUDA 12\.0' log
ninja -t targets all | grep -oE '^[^:]*backends[/_]cuda[^:]*\.o' | xargs ninja
nvcc -std=c++20 -Werror=all-warnings -I"$project/api" -c "$project/tests/oldest_cuda/user.cu"
