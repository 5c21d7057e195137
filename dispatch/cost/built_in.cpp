#include "dispatch/cost/built_in.hpp"

#include <algorithm>
#include <cmath>

#include "dispatch/backends.hpp"
#include "routes/sizes.hpp"

namespace crossfft::dispatch::built_in {
namespace {

using core::KiB;
using core::MiB;

constexpr double microsecond = 1e-6;
constexpr double nanosecond = 1e-9;

/// Two things that go on side by side take a little longer than the longer one.
double overlapped(double a, double b) { return std::sqrt(std::hypot(a * a, b * b)); }

/// Threads that share a core gain more on waiting for a cache than their `speedup` in arithmetic.
double waiting_speedup(int threads, double speedup) {
  return std::min<double>(threads, std::pow(speedup, 1.2));
}

/// The routes between host memory and the GPU. Bytes are those that go each way.
class Transfers {
 public:
  Transfers(const Series::Key& key, double bytes, const Pace& pace)
      : key_(key), bytes_(bytes), pace_(pace), is_whole_(key.family == Family::power) {}

  /// Kernels use PCIe less well than the copy engines, and worst in short bursts.
  double mapped() const {
    const double launching = launches(is_whole_ && has_two_passes() ? 24 : 12);
    if (is_whole_) return launching + 1.1 * up_then_down(bytes_);
    return launching + both_ways(bytes_) * (key_.family == Family::short_rows ? 2.3 : 1.33);
  }

  double staged_whole() const {
    const int threads = copying_threads(bytes_ / (16 * KiB));
    const double per_byte = std::lerp(0.2, 0.43, ramp(bytes_, MiB, 8 * MiB)) * nanosecond;
    return mapped() + bytes_ * per_byte / std::pow(threads, 0.8) + 2 * meeting_seconds(threads);
  }

  double pipelined() const { return launching() + up_then_down(chunk()) + rest(); }

  double staged() const {
    const double piece = std::min(bytes_, static_cast<double>(key_.chunk_bytes));
    const double others = copying(bytes_ - piece);
    const double crossing = is_whole_ ? std::hypot(up_then_down(bytes_), others)
                                      : up_then_down(piece) + overlapped(rest(), others);
    const double handing_over =
        (6 + 25 * ramp(bytes_, 32 * KiB, 512 * KiB) + (is_whole_ ? 7 : 4) * bytes_ / piece) *
        microsecond;
    return launching() + handing_over + meeting_seconds(key_.threads) + 1.5 * copying(piece) +
           crossing;
  }

 private:
  bool has_two_passes() const {
    return bytes_ > static_cast<double>(gpu_figures().single_pass_bytes);
  }
  double launches(double microseconds) const { return microseconds * microsecond * pace_.launch; }
  double launching() const { return launches(is_whole_ && has_two_passes() ? 35 : 22); }
  double up_then_down(double bytes) const { return 2 * bytes / 51e9 * pace_.one_way; }
  double both_ways(double bytes) const { return bytes / 35.5e9 * pace_.both_ways; }

  double chunk() const {
    return is_whole_ ? bytes_ : std::min(bytes_, static_cast<double>(key_.chunk_bytes));
  }
  /// The chunks after the first, which overlap.
  double rest() const {
    const double each = std::max(both_ways(chunk()) + launches(4), launches(12));
    return (bytes_ / chunk() - 1) * each;
  }

  int copying_threads(double pieces) const {
    constexpr int most_threads = 16;  // more only wait for memory
    return static_cast<int>(std::clamp<double>(pieces, 1, std::min(key_.threads, most_threads)));
  }
  /// Of a part of the data, into the ring of pinned memory and out of it.
  double copying(double part) const {
    const double threads = copying_threads(part / routes::sizes::slice_bytes);
    // Beyond eight, threads help only with data that comes from memory.
    const double gain =
        std::pow(std::min(threads, 8.0), 0.9) *
        std::pow(std::max(threads / 8, 1.0), 0.6 * ramp(bytes_, 16 * MiB, 48 * MiB));
    const double per_byte =
        0.145 + 0.12 * ramp(bytes_, MiB, 8 * MiB) + 0.12 * ramp(bytes_, 16 * MiB, 128 * MiB);
    return part * per_byte * nanosecond / gain;
  }

  const Series::Key& key_;
  double bytes_;
  const Pace& pace_;
  bool is_whole_;
};

}  // namespace

double ramp(double bytes, double low, double high) {
  if (bytes <= low) return 0;
  return bytes >= high ? 1 : std::log2(bytes / low) / std::log2(high / low);
}

double speedup(int threads) { return std::pow(threads, 0.94); }

double meeting_seconds(int threads) {
  return threads > 1 ? (2.1 + 0.35 * std::sqrt(threads)) * microsecond : 0;
}

double batch_seconds(const Series::Key& key, double bytes, double speedup, const Pace& pace) {
  const double rows =
      0.12 * std::lerp(first_level_part, 1, ramp(bytes / key.threads, 12 * KiB, 48 * KiB));
  const double arithmetic = (key.family == Family::rows ? rows : 0.06) * nanosecond * pace.core;
  // One core waits for the third-level cache, and many share what memory can deliver.
  const double waiting = 0.23 * nanosecond * ramp(bytes / key.threads, 64 * KiB, 8 * MiB);
  const double gain = waiting_speedup(key.threads, speedup);
  const double memory = 2 * bytes / (18e9 * std::pow(gain, 0.7)) * ramp(bytes, 16 * MiB, 96 * MiB);
  return meeting_seconds(key.threads) +
         std::max({bytes * arithmetic / speedup, bytes * waiting / gain, memory});
}

double shared_seconds(double alone, Family family, double bytes, int threads, double speedup) {
  // Its data passes between the cores' caches. A grid's does so once, or more if its rows share
  // cache lines; a prime's is padded and transformed twice.
  constexpr std::array<double, single_families> passes_by_family{1.8, 3.1, 9, 0.9, 4};
  const double passes = passes_by_family[static_cast<std::size_t>(family)];
  // That costs most within one core's cache, and nothing more beyond a few: one thread waits too.
  const double in_caches = std::min(bytes, family == Family::prime ? 0.25 * MiB : 0.6 * MiB) +
                           0.7 * std::min(bytes, 4.0 * MiB) * ramp(bytes, MiB, 4 * MiB);
  const double passing = 0.25 * nanosecond * passes * in_caches * (1 - 1.0 / threads);
  constexpr double meetings = 3;
  return alone / speedup + passing / waiting_speedup(threads, speedup) +
         meetings * meeting_seconds(threads);
}

double gpu_seconds(const Series::Key& key, double bytes, const Pace& pace) {
  const Transfers transfers(key, bytes, pace);
  switch (key.route) {
    case RouteKind::mapped: return transfers.mapped();
    case RouteKind::pipelined: return transfers.pipelined();
    case RouteKind::staged_whole: return transfers.staged_whole();
    case RouteKind::staged: return transfers.staged();
    default: break;
  }
  const bool is_prime = key.family == Family::prime_rows;
  return (is_prime ? 14 : 10.4) * microsecond * pace.launch + bytes / (is_prime ? 550e9 : 1450e9);
}

}  // namespace crossfft::dispatch::built_in
