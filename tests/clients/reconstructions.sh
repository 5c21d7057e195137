#!/bin/bash
# MRI reconstructions in BART, in the current folder. It prints a line for each comparison.
set -euo pipefail

# Usage: compare NAME MOST_ERROR REFERENCE RESULT
compare() {
  if bart nrmse -s -t "$2" "$3" "$4" >&2; then echo "PASSED $1"; else echo "FAILED $1"; fi
}

bart phantom -x 128 image
bart phantom -x 128 -S 8 coils
bart fmac image coils seen

# Radial samples, against the sums that define them.
bart phantom -x 32 small
bart traj -r -x 32 -y 51 few
bart nufft -s few small sums >&2
bart nufft few small gridded >&2
compare nufft 0.01 sums gridded

bart traj -r -x 256 -y 201 spokes
bart scale 0.5 spokes radial
bart nufft radial seen samples >&2
bart nufft -i -t -d 128:128:1 radial samples back >&2
compare inverse-nufft 0.2 seen back
bart pics -S -i 50 -t radial samples coils found >&2
compare radial-pics 0.2 image found

# Every second line of a Cartesian scan.
bart fft -u 3 seen lines
bart upat -Y 128 -Z 1 -y 2 -z 1 -c 8 pattern
bart fmac lines pattern fewer
bart pics -S -i 100 fewer coils found >&2
compare cartesian-pics 0.02 image found
