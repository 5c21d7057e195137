#!/bin/bash
# Installs a build, moves the tree, and uses it from outside the checkout as a newcomer would.
# Usage: CC=... CXX=... installed.sh BUILD_FOLDER pkg-config|cmake|fortran|contents
set -euo pipefail
build=$(realpath "$1")
tests=$(dirname "$(realpath "$0")")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"
unset LD_LIBRARY_PATH

meson install -C "$build" --no-rebuild --quiet --destdir "$root/staged"
include=$(find staged -type d -name include)
mv "${include%/include}" moved
lib=$(dirname "$(find "$root/moved" -name libcrossfft.so)")
cp "$tests"/consumer/* "$tests"/../examples/{spaced_signals.cpp,tones_in_c.c,poisson_solver.cpp,flow_in_fortran.f90} .

fail() {
  echo "$*"
  exit 1
}

has_drop_in() { [[ -e $lib/libcrossfft-fftw3.so ]]; }

through_pkg_config() {
  export PKG_CONFIG_PATH=$lib/pkgconfig LD_LIBRARY_PATH=$lib
  # Usage: compile PACKAGE COMPILER ARGUMENTS
  compile() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs "$1")
    $2 "${@:3}" -Wall -Wextra -Werror "${flags[@]}" -lm
  }
  compile crossfft "$CXX" -std=c++20 spaced_signals.cpp
  ./a.out
  compile crossfft "$CC" -std=c99 -pedantic tones_in_c.c
  ./a.out
  if has_drop_in; then
    compile crossfft-fftw3 "$CC" only_fftw.c
    ./a.out
  fi
  [[ ! -e $lib/libcrossfft-mpi.so ]] || compile crossfft-mpi "$CXX" -std=c++20 poisson_solver.cpp
}

through_cmake() {
  command -v cmake >/dev/null || exit 77
  local components=
  ! has_drop_in || components=fftw3
  [[ ! -e $lib/libcrossfft-mpi.so ]] || components+=';mpi'
  cmake -B c -DCMAKE_PREFIX_PATH="$root/moved" -DLANGUAGES=C
  cmake -B all -DCMAKE_PREFIX_PATH="$root/moved" -DLANGUAGES='C;CXX' -DCOMPONENTS="$components"
  for folder in c all; do
    cmake --build "$folder"
    ctest --test-dir "$folder" --no-tests=error --output-on-failure
  done
}

from_fortran() {
  local flags
  export PKG_CONFIG_PATH=$lib/pkgconfig
  read -ra flags < <(pkg-config --libs crossfft)
  gfortran "$(pkg-config --variable=fortran_module crossfft)" flow_in_fortran.f90 "${flags[@]}"
  LD_LIBRARY_PATH=$lib ./a.out
  rm ./*.mod # which would stand in for CMake's own
  command -v cmake >/dev/null || exit 77
  FC=gfortran cmake -B fortran -DCMAKE_PREFIX_PATH="$root/moved" -DLANGUAGES=Fortran -DCOMPONENTS=fortran
  cmake --build fortran
  ctest --test-dir fortran --no-tests=error --output-on-failure
}

exported() { nm --dynamic --defined-only --demangle --just-symbols "$1" | sort; }

# Usage: expect_none COMPLAINT <LINES
expect_none() { if grep .; then fail "$1"; fi; }

check_drop_in() {
  # The drop-in has the names of FFTW 3.3.11, whichever is installed.
  $CC -E -include fftw3.h - <<<'fftw_copy_plan() fftwf_copy_plan()' |
    grep -oE '\bfftwf?_\w+ *[[(]' | tr -d ' ([' |
    grep -vE '^fftwf?_complex$' | sort -u >declared
  exported "$lib/libcrossfft-fftw3.so" | grep -vE '^[ds]fftw_(execute|copy_plan|destroy_plan)' |
    diff declared - || fail "the drop-in's names are not FFTW's"
  expect_none "a program's own would lose to these" < <(
    readelf --dynamic "$lib/libcrossfft-fftw3.so" | grep -E 'NEEDED.*lib(crossfft|fftw)'
  )
}

check_contents() {
  for library in "$lib"/libcrossfft{,-mpi}.so; do
    [[ -e $library ]] || continue
    exported "$library" >names
    grep -q crossfft::detail:: names
    expect_none "these are not the public interface" < <(
      grep -vE '^(crossfft_|(.* for )?crossfft::)' names
      grep -E '^crossfft::(core|routes|dispatch|plan|spectral|interop|simd|fftw|cuda|mpi)::' names
    )
  done
  readelf --dynamic "$lib/libcrossfft.so" >dynamic
  grep 'soname.*libcrossfft\.so\.0' dynamic
  expect_none "the library would not load without these" < <(grep -E 'NEEDED.*lib(cu|mpi)' dynamic)
  expect_none "these lead back to the build" < <(grep -rF "$build" "$lib/pkgconfig" "$lib/cmake")
  if has_drop_in; then
    check_drop_in
    $CC only_fftw.c -lfftw3
  else
    expect_none "these hold or need FFTW" < <(grep -rlaE 'fftwf?_(plan|execute)|libfftw3' "$lib" moved/bin)
  fi

  [[ -e moved/bin/crossfft ]] || return 0
  mv moved 'moved again'
  local command='moved again/bin/crossfft' manual='moved again/share/man/man1/crossfft.1'
  if [[ -e a.out ]]; then
    "$command" run --report -- ./a.out 2>&1 | grep 'r2c f64 4'
    # The drop-in finds the library beside it, which runs this or says why it cannot.
    CROSSFFT_POLICY=gpu "$command" run --report -- ./a.out 2>&1 | grep -E '^1: .*(GPU|NVIDIA|CUDA)'
  fi
  for name in $("$command" --help | sed -n '/^Subcommands/,$s/^  \([a-z]\+\) .*/\1/p'); do
    for word in "$name" $("$command" "$name" --help | grep -oE -e '--[a-z-]+'); do
      grep -qF -e "${word//-/\\-}" "$manual" || fail "the manual lacks $word"
    done
  done
}

case $2 in
  pkg-config) through_pkg_config ;;
  cmake) through_cmake ;;
  fortran) from_fortran ;;
  contents) check_contents ;;
esac
