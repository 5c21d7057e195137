#pragma once

#include "dispatch/cost/built_in.hpp"
#include "dispatch/cost/curve.hpp"

namespace crossfft::dispatch {

/// Where the cost model's curves come from: a series that was measured, by tuning or briefly, and
/// otherwise the built-in figures, at the pace that the measured series show.
class Sources {
 public:
  explicit Sources(const Profile& profile);

  int cores() const { return profile_.cores; }
  const built_in::Pace& pace() const { return pace_; }

  /// Null if it was not measured.
  std::shared_ptr<const Curve> measured(const Series::Key& key) const;

  /// Of arithmetic alone; cores may be hyperthreads, or slow down together.
  double speedup(const std::string& engine, int threads) const;
  /// Of `rows` or `short_rows` on the CPU.
  Curve batches(Series::Key key) const;
  Curve gpu(const Series::Key& key) const;

 private:
  /// `engine`, unless only another was timed on that family. Threads and memory treat all alike.
  std::string stand_in(Family family, const std::string& engine) const;
  /// `usual` also continues a series beyond its ends.
  Curve measured_or(const Series::Key& key, const Curve& usual) const;

  const Profile& profile_;
  built_in::Pace pace_;
};

}  // namespace crossfft::dispatch
