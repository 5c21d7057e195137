#include "dispatch/cost/cpu_costs.hpp"

#include <algorithm>
#include <cmath>

#include "dispatch/cost/heuristics.hpp"

namespace crossfft::dispatch {
namespace {

using core::Scalar;
using core::Type;

// A gather or scatter, against transforming the same bytes in rows of 1024 points.
constexpr double repack_factor = 2;
constexpr double framing_factor = 1;  // the same in order, and within the cache

constexpr Index scaled_bytes_per_thread = 256 * core::KiB;
constexpr Index short_row_bytes = 128;

/// From 0 for the measured short rows, which memory streams, to 1 for the long ones.
double longness(Index row_bytes) {
  constexpr double octaves_between = 6;
  return std::min(static_cast<double>(std::bit_width(
                      static_cast<std::uint64_t>(row_bytes / (2 * short_row_bytes)))) /
                      octaves_between,
                  1.0);
}

template <class Table>
const Curve& pick(const Table& table, Family family, Type type) {
  return table[static_cast<std::size_t>(family)][static_cast<std::size_t>(type)];
}

}  // namespace

CpuCosts::Singles CpuCosts::singles_of(const Profile& profile, Scalar precision,
                                       int threads) const {
  Singles singles;
  for (std::size_t family = 0; family < singles.size(); ++family) {
    for (std::size_t type = 0; type < singles[family].size(); ++type) {
      singles[family][type] = Curve(profile, {static_cast<Family>(family), static_cast<Type>(type),
                                              precision, RouteKind::cpu, threads, 0, engine_});
    }
  }
  return singles;
}

CpuCosts::CpuCosts(const Profile& profile, const std::string& engine)
    : engine_(engine), doubles_(singles_of(profile, Scalar::f64, 1)) {
  const auto busy_seconds = [&](int threads) {
    return Curve(profile,
                 {.family = Family::prime_rows, .threads = threads, .engine = engine})(core::GiB);
  };
  for (const int threads : thread_ladder(profile.cores)) {
    const double speedup = std::clamp<double>(busy_seconds(1) / busy_seconds(threads), 1, threads);
    rungs_.push_back(
        {threads, speedup, Curve(profile, {.threads = threads, .engine = engine}),
         Curve(profile, {.family = Family::short_rows, .threads = threads, .engine = engine}),
         singles_of(profile, Scalar::f32, threads)});
  }
  constexpr Index cached_bytes = 128 * core::KiB;
  row_seconds_per_byte_ = rungs_.front().rows(cached_bytes) / cached_bytes;
  short_row_seconds_per_byte_ = rungs_.front().short_rows(cached_bytes) / cached_bytes;
  call_seconds_ = std::max(pick(rungs_.front().singles, Family::power, Type::c2c)(short_row_bytes) -
                               short_row_seconds_per_byte_ * short_row_bytes,
                           0.0);
}

CpuCosts::Single CpuCosts::single(const Workload& work) const {
  const Singles& table = work.precision == Scalar::f32 ? rungs_.front().singles : doubles_;
  const double smooth =
      work.smooth_part * pick(table, work.family, work.type)(work.item_bytes) * work.smooth_weight;
  // A rough factor p costs as many transforms of p points as the data holds.
  double rough = 0;
  for (const auto [prime, is_real, weight] : std::span(work.rough).first(work.rough_count)) {
    const Index bytes = prime * core::bytes_of(work.precision) * (is_real ? 1 : 2);
    rough += weight * pick(table, Family::prime, is_real ? work.type : Type::c2c)(bytes) *
             static_cast<double>(work.item_bytes) / static_cast<double>(bytes);
  }
  const double repacking = work.repacked_sides *
                           (work.is_operation ? framing_factor : repack_factor) *
                           row_seconds_per_byte_ * static_cast<double>(work.item_bytes);
  const bool is_prime = work.rough_count == 1 && work.rough.front().prime == work.points;
  return {(smooth * work.kind_weight + rough) * work.transforms + repacking,
          is_prime ? Family::prime : work.family,
          work.type,
          work.item_bytes,
          work.is_operation ? work.moved_item_bytes : work.item_bytes,
          work.scaling_weight};
}

double CpuCosts::seconds(const Single& one, Index batch, std::size_t rung) const {
  const Rung& all = rungs_[rung];
  if (batch > 1 && batch >= all.threads) {
    // Rows of the same size pay for memory and for handing work over; the arithmetic differs.
    const Index bytes = one.memory_bytes * batch;
    const Curve::Size size(bytes);
    const double divided = static_cast<double>(bytes) / all.speedup;
    const double overhead =
        std::max(std::lerp(all.short_rows(size) - short_row_seconds_per_byte_ * divided,
                           all.rows(size) - row_seconds_per_byte_ * divided, longness(one.bytes)),
                 0.0);
    return overhead + std::max(one.seconds - call_seconds_, one.seconds / 4) *
                          static_cast<double>(core::ceil_div(batch, all.threads) * all.threads) /
                          all.speedup;
  }
  // Each transform has a team, and the teams slow each other down.
  std::size_t team = rung;
  while (team > 0 && rungs_[team].threads * batch > all.threads) --team;
  const Rung& each = rungs_[team];
  const Curve::Size size(one.bytes);
  double alone = one.seconds * pick(each.singles, one.family, one.type)(size) /
                 pick(rungs_.front().singles, one.family, one.type)(size);
  // Scaling then gathers the results from the team's caches.
  if (team > 0) {
    alone += one.scaling_weight * row_seconds_per_byte_ *
             static_cast<double>(std::min(one.bytes, scaled_bytes_per_thread));
  }
  if (batch == 1) return alone;
  return all.rows(0) +
         alone * std::max(each.speedup / each.threads * all.threads / all.speedup, 1.0);
}

}  // namespace crossfft::dispatch
