#!/bin/bash
# Stores what later releases must honour of this one: its libraries' symbols and a profile.
# Usage: record.sh COMMIT BUILD_FOLDER_OF_THAT_COMMIT
set -euo pipefail
here=$(dirname "$(realpath "$0")")
mkdir "$here/$1"

for library in libcrossfft{,-mpi,-fftw3}; do
  # Weak functions are inline ones and templates. They come and go with the optimiser, and programs
  # have their own copies. The namespace `companion` serves libcrossfft-mpi alone.
  nm --dynamic --defined-only "$2/$library.so" | awk '$2 != "W" && $3 !~ /9companion/ { print $3 }' | LC_ALL=C sort >"$here/$1/$library.symbols"
done
CROSSFFT_PROFILE=$here/$1/profile.json "$2/cli/crossfft" tune
echo "$1" >>"$here/list"
