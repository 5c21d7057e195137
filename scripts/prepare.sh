# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and configures a build.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${CROSSFFT_BUILD:-$project/build}

say() { echo "crossfft: $*" >&2; }

as_root() {
  if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

# Each need is PACKAGE:PROOF, where the proof is a program, a path or, in <>, a header.
missing_packages() {
  local need proof
  for need in "$@"; do
    proof=${need#*:}
    if [[ $proof == '<'* ]]; then
      "${CXX:-c++}" -E -x c++ - <<<"#if !__has_include($proof)"$'\n#error\n#endif' &>/dev/null && continue
    elif command -v "$proof" >/dev/null || [[ $proof == /* && -e $proof ]]; then
      continue
    fi
    echo "${need%%:*}"
  done
}

# Touches the network only if something is missing.
install_missing() {
  local packages
  mapfile -t packages < <(missing_packages "$@")
  ((${#packages[@]} > 0)) || return 0
  say "installing ${packages[*]}"
  as_root apt-get update -qq >&2 || return
  # Debian 12's default Boost is too old to have PFR.
  if apt-cache show libboost1.81-dev &>/dev/null; then
    packages=("${packages[@]/#libboost-dev/libboost1.81-dev}")
  fi
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}" >&2
}

# Takes further needs.
install_dependencies() {
  local required=(
    "g++:${CXX:-c++}" meson:meson ninja-build:ninja pkg-config:pkg-config 'libfftw3-dev:<fftw3.h>'
    'libboost-dev:<boost/pfr.hpp>' 'nlohmann-json3-dev:<nlohmann/json.hpp>' 'libcli11-dev:<CLI/CLI.hpp>' "$@"
  )
  install_missing "${required[@]}" 'libsndfile1-dev:<sndfile.h>' 'libcairo2-dev:<cairo/cairo.h>' \
    'libmagic-dev:<magic.h>' 'libarchive-dev:<archive.h>' 'zlib1g-dev:<zlib.h>' 'libmatio-dev:<matio.h>' && return
  local missing
  missing=$(missing_packages "${required[@]}" | xargs)
  if [[ -n $missing ]]; then
    say "cannot install $missing; install them, or their like, and run this again"
    exit 1
  fi
  say "going on without some of the libraries for the command's files and plots, which could not be installed"
}

# Usage: can_test_package PYTHON
can_test_package() {
  "$1" -c 'import hypothesis, nanobind, os, pytest, scipy, sys, sysconfig
sys.exit(sys.version_info < (3, 11) or not os.path.exists(sysconfig.get_path("include") + "/Python.h"))' 2>/dev/null
}

# Sets CROSSFFT_TEST_PYTHON, if it is unset, to a Python with SciPy, nanobind and pytest. Debian 12's
# SciPy would replace the Boost that crossfft needs, so they come from PyPI.
find_python() {
  [[ -z ${CROSSFFT_TEST_PYTHON:-} ]] || return 0
  local venv=$project/.cache/scipy
  for CROSSFFT_TEST_PYTHON in "$venv/bin/python3" python3; do
    export CROSSFFT_TEST_PYTHON
    if can_test_package "$CROSSFFT_TEST_PYTHON"; then return; fi
  done
  say "installing SciPy, nanobind and pytest in $venv"
  local headers
  headers=$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h
  if { python3 -c 'import ensurepip' 2>/dev/null || install_missing python3-venv:absent; } &&
    install_missing "python3-dev:$headers" && python3 -m venv --clear "$venv" >&2 &&
    "$venv/bin/python3" -m pip install -q --disable-pip-version-check --no-compile --retries 1 --only-binary :all: \
      scipy nanobind pytest hypothesis >&2; then
    CROSSFFT_TEST_PYTHON=$venv/bin/python3
  else
    say "going on without the tests that need them, since they could not be installed"
  fi
}

# Takes options for meson setup.
configure() {
  if ! command -v nvcc >/dev/null && [[ ! -x /usr/local/cuda/bin/nvcc ]]; then
    say "no CUDA toolkit was found, so this build is for the CPU alone. For the GPU, install CUDA 12" \
      "or later (https://developer.nvidia.com/cuda-downloads), put nvcc on PATH and run this again."
  fi
  local again=() log
  [[ ! -f $build/build.ninja ]] || again=(--reconfigure)
  log=$(meson setup "${again[@]}" "$@" "$build" "$project" 2>&1) && return
  echo "$log" >&2
  exit 1
}
