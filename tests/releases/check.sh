#!/bin/bash
# Checks that a build's libraries serve the programs of each release in `list`. The last line counts.
# Usage: check.sh BUILD_FOLDER
set -uo pipefail
build=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
export LD_LIBRARY_PATH=$build${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export CROSSFFT_POLICY='' CROSSFFT_PROFILE=$root/no-profile.json
# For Open MPI: a program that starts without mpirun, on this machine alone.
export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self

skip() {
  echo "$*"
  exit 77
}

need_library() { [[ -e $build/$1.so ]] || skip "$1 is not built"; }

# Usage: keeps_symbols FILE
keeps_symbols() {
  local library exported
  library=$(basename "$1" .symbols)
  need_library "$library"
  # Programs ask for the library by this name.
  exported=$(nm --dynamic --defined-only --just-symbols "$build/$library.so.0") || return
  [[ $library != *-mpi || $(nm --dynamic "$build/$library.so") == *ompi_* ]] || skip "the stored names are for Open MPI"
  [[ -s $1 ]] && ! grep -vxF "$exported" "$1" | c++filt | sed 's/^/gone: /' | grep .
}

# Usage: runs SOURCE, within a release's tree
runs() {
  local compiler="${CXX:-c++} -std=c++20" libraries=(-lcrossfft)
  if [[ $1 == *.c ]]; then
    compiler=${CC:-cc}
    [[ $1 != *fftw* ]] || libraries=(-lcrossfft-fftw3)
  elif grep -q crossfft/mpi.hpp "$1"; then
    need_library libcrossfft-mpi
    compiler='mpicxx -std=c++20'
    libraries+=(-lcrossfft-mpi)
  elif [[ -e ${1%.cpp}.cu ]]; then
    PATH=$PATH:/usr/local/cuda/bin
    command -v nvcc >/dev/null || skip "there is no CUDA toolkit"
    compiler="nvcc -std=c++20 ${1%.cpp}.cu"
  fi
  $compiler -I. -Iapi "$1" -o "$1.out" -L"$build" "${libraries[@]}" -lm && "./$1.out"
}

# Runs a check beside the others. Usage: start NAME COMMAND
start() {
  while (($(jobs -pr | wc -l) >= $(nproc))); do wait -n; done
  {
    output=$("${@:2}" 2>&1)
    case $? in
      0) echo "passed: $1" ;;
      77) echo "skipped: $1: ${output##*$'\n'}" ;;
      *) echo "failed: $1"$'\n'"$output" ;;
    esac
  } >>"$root/outcomes" &
}

while read -r release; do
  mkdir "$root/$release" && cd "$root/$release" || exit
  for symbols in "$here/$release"/*.symbols; do
    start "$release ${symbols##*/}" keeps_symbols "$symbols"
  done
  if git -C "$here" cat-file -e "$release" 2>/dev/null; then
    git -C "$here/../.." archive "$release" api examples tests/consumer | tar x || exit
    for source in examples/*.{c,cpp} tests/consumer/*.c; do start "$release $source" runs "$source"; done
  else
    start "$release examples" skip "this checkout lacks the commit"
  fi
done <"$here/list"
wait

grep -v '^passed: ' "$root/outcomes"
count() { grep -c "^$1: " "$root/outcomes"; }
echo "$(count passed) passed, $(count failed) failed, $(count skipped) skipped"
(($(count failed) == 0))
