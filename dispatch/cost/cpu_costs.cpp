#include "dispatch/cost/cpu_costs.hpp"

#include <algorithm>
#include <cmath>

#include "dispatch/cost/parameters.hpp"

namespace crossfft::dispatch {
namespace {

using core::Scalar;
using core::Type;

// A gather or scatter, against transforming the same bytes in rows of 1024 points.
constexpr double repack_factor = 2;
constexpr double framing_factor = 0.5;  // the same in order, and within the cache

constexpr Index scaled_bytes_per_thread = 256 * core::KiB;
constexpr Index short_row_bytes = 128;
constexpr Index first_level_bytes = 24 * core::KiB;

/// From 0 for the measured short rows, which memory streams, to 1 for the long ones.
double longness(Index row_bytes) {
  constexpr double octaves_between = 6;
  return std::min(static_cast<double>(std::bit_width(
                      static_cast<std::uint64_t>(row_bytes / (2 * short_row_bytes)))) /
                      octaves_between,
                  1.0);
}

template <class Table>
const Curve* pick(const Table& table, Family family, Type type) {
  return table[static_cast<std::size_t>(family)][static_cast<std::size_t>(type)].get();
}

}  // namespace

CpuCosts::Singles CpuCosts::singles_of(const Sources& sources, Scalar precision,
                                       int threads) const {
  Singles singles;
  for (std::size_t family = 0; family < singles.size(); ++family) {
    for (std::size_t type = 0; type < singles[family].size(); ++type) {
      singles[family][type] =
          sources.measured({static_cast<Family>(family), static_cast<Type>(type), precision,
                            RouteKind::cpu, threads, 0, engine_});
    }
  }
  return singles;
}

CpuCosts::CpuCosts(const Sources& sources, const std::string& engine)
    : engine_(engine), pace_(sources.pace().core), doubles_(singles_of(sources, Scalar::f64, 1)) {
  for (const int threads : thread_ladder(sources.cores())) {
    rungs_.push_back(
        {threads, sources.speedup(engine, threads),
         sources.batches({.threads = threads, .engine = engine}),
         sources.batches({.family = Family::short_rows, .threads = threads, .engine = engine}),
         singles_of(sources, Scalar::f32, threads)});
  }
  constexpr Index cached_bytes = 128 * core::KiB;
  row_seconds_per_byte_ = rungs_.front().rows(cached_bytes) / cached_bytes;
  short_row_seconds_per_byte_ = rungs_.front().short_rows(cached_bytes) / cached_bytes;
  if (const Curve* const powers = pick(rungs_.front().singles, Family::power, Type::c2c)) {
    call_seconds_ =
        std::max((*powers)(short_row_bytes)-short_row_seconds_per_byte_ * short_row_bytes, 0.0);
  }
}

std::optional<double> CpuCosts::measured_seconds(const Workload& work) const {
  const Singles& table = work.precision == Scalar::f32 ? rungs_.front().singles : doubles_;
  const Curve* const smooth = pick(table, work.family, work.type);
  if (smooth == nullptr || !work.is_like_family) return std::nullopt;
  double seconds =
      work.smooth_part * (*smooth)(work.item_bytes) * work.smooth_weight * work.kind_weight;
  // A rough factor p costs as many transforms of p points as the data holds.
  for (const auto [prime, is_real, weight] : std::span(work.rough).first(work.rough_count)) {
    const Curve* const rough = pick(table, Family::prime, is_real ? work.type : Type::c2c);
    if (rough == nullptr) return std::nullopt;
    const Index bytes = prime * core::bytes_of(work.precision) * (is_real ? 1 : 2);
    seconds += weight * (*rough)(bytes) * static_cast<double>(work.item_bytes) /
               static_cast<double>(bytes);
  }
  return seconds;
}

CpuCosts::Single CpuCosts::single(const Workload& work, double stated) const {
  const double repacking = work.repacked_sides * work.repacking_weight *
                           (work.is_operation ? framing_factor : repack_factor) *
                           row_seconds_per_byte_ * static_cast<double>(work.item_bytes);
  const double each = measured_seconds(work).value_or(call_seconds_ + stated * pace_);
  return {each * work.transforms + repacking,
          work.shared_like,
          work.type,
          work.item_bytes,
          work.is_operation ? work.moved_item_bytes : work.item_bytes,
          work.scaling_weight};
}

const CpuCosts::Rung& CpuCosts::rung_for(int threads) const {
  const auto above = std::ranges::lower_bound(rungs_, threads, {}, &Rung::threads);
  return above != rungs_.end() ? *above : rungs_.back();
}

/// What rows of the same size lose to memory, and to handing work over.
double CpuCosts::overhead(const Single& one, Index batch, int threads) const {
  const Rung& all = rung_for(threads);
  const Index bytes = one.memory_bytes * batch;
  const Curve::Size size(bytes);
  const double divided = static_cast<double>(bytes) / all.speedup;
  // A short transform's own time has it in the first-level cache, which a batch outgrows.
  const double own =
      row_seconds_per_byte_ * (one.bytes < first_level_bytes ? built_in::first_level_part : 1);
  return std::max(std::lerp(all.short_rows(size) - short_row_seconds_per_byte_ * divided,
                            all.rows(size) - own * divided, longness(one.bytes)),
                  0.0);
}

double CpuCosts::shared_seconds(const Single& one, int members) const {
  if (members == 1) return one.seconds;
  const Rung& team = rung_for(members);
  const Curve* const alone = pick(rungs_.front().singles, one.family, one.type);
  const Curve* const shared = pick(team.singles, one.family, one.type);
  double seconds = built_in::shared_seconds(one.seconds, one.family, static_cast<double>(one.bytes),
                                            members, team.efficiency() * members);
  // One timing of a team is so noisy that it counts no more than the formula.
  if (alone != nullptr && shared != nullptr && team.threads == members) {
    seconds = std::sqrt(seconds * one.seconds * (*shared)(one.bytes) / (*alone)(one.bytes));
  }
  // Scaling then gathers the results from the team's caches.
  return seconds + one.scaling_weight * row_seconds_per_byte_ *
                       static_cast<double>(std::min(one.bytes, scaled_bytes_per_thread));
}

double CpuCosts::seconds(const Single& one, Index batch, core::Teams teams) const {
  const double each = shared_seconds(one, teams.members);
  if (batch == 1) return each;
  // The teams slow each other down.
  const int busy = teams.count * teams.members;
  const double crowding =
      std::max(rung_for(teams.members).efficiency() / rung_for(busy).efficiency(), 1.0);
  const double own = teams.members > 1 ? overhead(one, 1, teams.members) : 0;
  return std::max(overhead(one, batch, busy) - own, built_in::meeting_seconds(teams.count)) +
         std::max(each - call_seconds_, each / 4) * crowding *
             static_cast<double>(core::ceil_div(batch, teams.count));
}

}  // namespace crossfft::dispatch
