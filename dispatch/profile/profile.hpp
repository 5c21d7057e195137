// What tuning has measured on a machine, and the file that holds it.
#pragma once

#include <string>
#include <vector>

#include "dispatch/choice.hpp"

namespace crossfft::dispatch {

/// The kinds of problem that are timed. The first five are single transforms, named for their
/// lengths; the rest are batches.
enum class Family { power, smooth, prime, power_grid, smooth_grid, rows, short_rows, prime_rows };
constexpr std::size_t single_families = 5;

/// One route's times for one family, as its size grows.
struct Series {
  struct Key {
    Family family = Family::rows;
    core::Type type = core::Type::c2c;
    core::Scalar precision = core::Scalar::f32;
    RouteKind route = RouteKind::cpu;
    int threads = 1;
    Index chunk_bytes = 0;
    std::string engine{};  ///< on the CPU's route
  };

  Key key;
  std::vector<Index> bytes;  ///< rising
  std::vector<double> seconds;
};

/// By every field, so that a new one cannot be forgotten.
bool operator==(const Series::Key& a, const Series::Key& b);

struct Profile {
  static constexpr int format_version = 2;

  /// Null if there is no such series.
  const Series* find(const Series::Key& key) const;

  std::string cpu{};
  int cores = 1;
  std::string gpu{};  ///< empty if there was none
  double gpu_start_seconds = 0;
  std::vector<Series> series{};
  std::vector<std::string> wisdom{};
};

/// Throws `unsupported` for a newer format, and `invalid_argument` for anything else that is wrong.
Profile read_profile(const std::string& path);

/// Throws unless a profile could be written there without destroying a newer release's.
void check_writable(const std::string& path);

/// The file appears whole or not at all.
void write_profile(const Profile& profile, const std::string& path);

}  // namespace crossfft::dispatch
