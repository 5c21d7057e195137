#pragma once

#include <array>
#include <atomic>

#include "core/system/fork.hpp"
#include "dispatch/decide.hpp"
#include "plan/operands.hpp"

namespace crossfft::detail {

/// A valid transform, and a route for each kind of data that it has met.
class PlanState {
 public:
  struct Prepared : dispatch::Verdict {
    Decision shown;
    std::uintptr_t misalignment;  ///< address bits that need another route
    core::Index nanoseconds_lost;
  };

  PlanState(core::Description description, dispatch::Settings settings);
  PlanState(const PlanState&) = delete;
  PlanState& operator=(const PlanState&) = delete;
  ~PlanState() = default;

  const core::Description& description() const { return description_; }
  const dispatch::Settings& settings() const { return settings_; }

  const Prepared& prepared(routes::Sites sites) const {
    const Prepared* const found = entry(sites).ready.load(std::memory_order_acquire);
    return found != nullptr ? *found : prepare(sites);
  }
  const Prepared& prepared(Memory memory) const { return prepared({{memory}, {memory}}); }

  /// Checks the views, and returns the route for them.
  const Prepared& route_for(const Operand& in, const Operand& out) const {
    check_(in, out);
    const Prepared& usual = prepared({{in.re.memory}, {out.re.memory}});
    const auto fits = [&](const Operand& side) {
      return ((reinterpret_cast<std::uintptr_t>(side.re.data) |
               reinterpret_cast<std::uintptr_t>(side.im.data)) &
              usual.misalignment) == 0;
    };
    if (fits(in) && fits(out)) [[likely]] {
      return usual;
    }
    return prepared({{in.re.memory, fits(in)}, {out.re.memory, fits(out)}});
  }

  void run(const Operand& in, const Operand& out, const Stream* stream) const {
    const Prepared& chosen = route_for(in, out);
    if (chosen.nanoseconds_lost > 0) dispatch::count_lost(chosen.nanoseconds_lost);
    if (stream == nullptr) return chosen.route->run(data_of(in), data_of(out));
    chosen.route->enqueue(data_of(in), data_of(out), static_cast<core::QueueId>(stream->handle));
  }

  void check_streams() const;

 private:
  struct Entry {
    std::atomic<const Prepared*> ready{nullptr};
    std::unique_ptr<const Prepared> owner;
  };
  static constexpr std::size_t site_count = 6;

  static core::Data data_of(const Operand& side) {
    return {static_cast<std::byte*>(const_cast<void*>(side.re.data)),
            static_cast<std::byte*>(const_cast<void*>(side.im.data))};
  }

  Entry& entry(routes::Sites sites) const {
    const auto number = [](routes::Site site) {
      return static_cast<std::size_t>(site.memory) * 2 + (site.aligned ? 0 : 1);
    };
    return entries_[number(sites.in) * site_count + number(sites.out)];
  }

  const Prepared& prepare(routes::Sites sites) const;

  core::Description description_;
  dispatch::Settings settings_;
  plan::OperandCheck check_;
  std::shared_ptr<routes::Arena> arena_;
  mutable core::ForkSafeMutex mutex_;
  mutable std::array<Entry, site_count * site_count> entries_;
};

}  // namespace crossfft::detail
