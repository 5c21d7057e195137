#!/bin/bash
# Installs the last commit with pip from a git URL, and uses the package outside the checkout.
# Usage: wheel.sh [OPTIONS FOR meson setup]
set -euo pipefail
project=$(realpath "$(dirname "$0")/../..")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"

python3 -m venv venv
venv/bin/pip install -q --disable-pip-version-check --no-compile "${@/#/-Csetup-args=}" "git+file://$project"
venv/bin/python -c '
import crossfft, numpy
signal = numpy.random.default_rng(1).random((3, 1000))
assert numpy.allclose(crossfft.fft.rfft(signal), numpy.fft.rfft(signal))
assert crossfft.signal.spectrogram(signal)[2].shape == (3, 129, 4)
'

cd venv/lib/python3*/site-packages/crossfft
ls py.typed _core.pyi
# Usage: expect_none COMPLAINT <LINES
expect_none() { if grep .; then echo "$1" && exit 1; fi; }
expect_none "the package would not load without these" < <(
  readelf --dynamic _core.*.so | grep NEEDED | grep -vE '\[(lib(c|m|dl|rt|pthread)\.so|ld-linux)'
)
expect_none "these would meet a program's own" < <(nm --dynamic --defined-only _core.*.so | grep -v PyInit__core)
expect_none "these hold FFTW" < <(grep -rlaE 'fftwf?_(plan|execute)|libfftw3' .)
