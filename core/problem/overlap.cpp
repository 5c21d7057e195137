#include "core/problem/overlap.hpp"

#include <algorithm>
#include <numeric>

namespace crossfft::core {
namespace {

constexpr Index search_steps = 1 << 18;  // a few milliseconds

/// Searches for whole numbers 0 <= x[i] <= most[i] whose sum of step[i] * x[i] lies in an interval.
class Search {
 public:
  void add(Index step, Index most) {
    if (step == 0 || most == 0) return;
    for (Term& term : terms_) {
      if (term.step != step) continue;
      term.most += most;
      return;
    }
    terms_.push_back({step, most});
  }

  Overlap reaches(Index low, Index high) {
    std::sort(terms_.begin(), terms_.end(), [](Term a, Term b) { return a.step > b.step; });
    Index reach = 0;
    Index divisor = 0;
    for (auto term = terms_.rbegin(); term != terms_.rend(); ++term) {
      term->later_reach = reach;
      reach += term->step * term->most;
      term->divisor = divisor = std::gcd(divisor, term->step);
    }
    return from(0, low, high);
  }

 private:
  struct Term {
    Index step = 0, most = 0;
    Index later_reach = 0;  // the most that the smaller terms can add
    Index divisor = 0;      // of this step and the smaller ones
  };

  Overlap from(std::size_t index, Index low, Index high) {
    if (high < 0) return Overlap::no;
    if (low <= 0) return Overlap::yes;
    if (index == terms_.size()) return Overlap::no;
    const Term& term = terms_[index];
    if (round_up(low, term.divisor) > high) return Overlap::no;

    const Index first = ceil_div(std::max<Index>(low - term.later_reach, 0), term.step);
    const Index last = std::min(term.most, high / term.step);
    for (Index x = first; x <= last; ++x) {
      if (--steps_left_ < 0) return Overlap::unknown;
      const Overlap found = from(index + 1, low - x * term.step, high - x * term.step);
      if (found != Overlap::no) return found;
    }
    return Overlap::no;
  }

  std::vector<Term> terms_;
  Index steps_left_ = search_steps;
};

}  // namespace

Overlap self_overlap(const Layout& layout) {
  if (layout.count() == 0) return Overlap::no;
  if (layout.count() > layout.span()) return Overlap::yes;
  const Layout axes = merged(layout);
  if (axes.strides.front() == 0) return Overlap::yes;

  // Two elements collide if steps along the slowest axis in which they differ are undone by steps,
  // either way, along faster ones.
  Overlap answer = Overlap::no;
  for (std::size_t lead = 0; lead + 1 < axes.rank(); ++lead) {
    Search search;
    search.add(axes.strides[lead], axes.extents[lead] - 2);
    Index target = -axes.strides[lead];
    for (std::size_t i = lead + 1; i < axes.rank(); ++i) {
      search.add(axes.strides[i], 2 * (axes.extents[i] - 1));
      target += axes.strides[i] * (axes.extents[i] - 1);
    }
    const Overlap found = search.reaches(target, target);
    if (found == Overlap::yes) return found;
    if (found == Overlap::unknown) answer = found;
  }
  return answer;
}

Overlap overlap(const Layout& a, const Layout& b, Index distance) {
  if (a.count() == 0 || b.count() == 0) return Overlap::no;
  // Counting b's elements back from its last makes every step positive.
  Search search;
  for (const Layout& side : {merged(a), merged(b)}) {
    for (std::size_t i = 0; i < side.rank(); ++i) {
      search.add(side.strides[i] * bytes_of(side.element), side.extents[i] - 1);
    }
  }
  const Index last_of_b = distance + (b.span() - 1) * bytes_of(b.element);
  return search.reaches(last_of_b - bytes_of(a.element) + 1, last_of_b + bytes_of(b.element) - 1);
}

}  // namespace crossfft::core
