#!/bin/bash
# Installs a build into a scratch folder and uses it as a newcomer would.
# Usage: installed.sh BUILD_FOLDER EXAMPLE COMPILER...
set -euo pipefail
build=$1 example=$2
shift 2
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

meson install -C "$build" --no-rebuild --quiet --destdir "$root"
library=$(find "$root" -name libcrossfft.so)
read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=${library%/*}/pkgconfig \
  PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 pkg-config --cflags --libs crossfft)
"$@" -std=c++20 -Wall -Wextra -Werror "$example" "${flags[@]}" -o "$root/example"
LD_LIBRARY_PATH=${library%/*} "$root/example"

if nm --dynamic --defined-only "$library" | grep -v 8crossfft; then
  echo "the library exports more than its own names"
  exit 1
fi
if readelf --dynamic "$library" | grep 'NEEDED.*libcu'; then
  echo "the library would not load without CUDA"
  exit 1
fi
command=$(find "$root" -type f -name crossfft)
[[ -z $command ]] || "$command" info
