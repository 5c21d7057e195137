# 20 s of a made-up gearbox's vibration, as CSV: awk -f gearbox.awk >gearbox.csv
# Its shaft turns at 30 Hz, and modulates the mesh of a gear of 25 teeth. A bearing has a pit in its
# outer race, which the balls strike 107.3 times a second. Each blow rings the housing at 3800 Hz.

# Park and Miller's generator, so that every awk gives the same file.
function uniform() {
  seed = seed * 16807 % 2147483647
  return seed / 2147483647 - 0.5
}

BEGIN {
  seed = 1
  turn = 8 * atan2(1, 1)
  rate = 12800
  print "time (s),acceleration (g)"
  for (i = 0; i < 20 * rate; i++) {
    t = i / rate
    if (t >= next_blow) {
      blow = next_blow
      next_blow += (1 + 0.05 * uniform()) / 107.3  # the balls slip a little
    }
    ringing = 0.4 * exp(-900 * (t - blow)) * sin(turn * 3800 * (t - blow))
    shaft = sin(turn * 30 * t)
    mesh = 0.6 * (1 + 0.5 * shaft) * sin(turn * 750 * t)
    printf "%.9f,%.5f\n", t, shaft + mesh + ringing + 0.4 * uniform()
  }
}
