#pragma once

#include <crossfft/detail/plan_handle.hpp>

#include "core/problem/validate.hpp"
#include "routes/route.hpp"

namespace crossfft::plan {

/// Refuses the views of a call that would not be safe to run.
class OperandCheck {
 public:
  explicit OperandCheck(const core::Description& description);

  void operator()(const detail::Operand& in, const detail::Operand& out) const {
    const auto from = reinterpret_cast<std::uintptr_t>(in.re.data);
    const auto to = reinterpret_cast<std::uintptr_t>(out.re.data);
    const bool placed = in_place_ ? from == to && in.re.memory == out.re.memory
                                  : from + in_.bytes <= to || to + out_.bytes <= from;
    if (!(placed && in_.accepts(in.re) && out_.accepts(out.re))) [[unlikely]] {
      examine(in, out);
    }
  }

 private:
  /// What the usual view must meet.
  struct Needs {
    explicit Needs(const core::Side& side);

    bool accepts(const detail::RawView& view) const {
      const auto address = reinterpret_cast<std::uintptr_t>(view.data);
      return !split && view.count >= count && address != 0 && (address & misalignment) == 0 &&
             is_memory(view.memory);
    }

    bool split;
    std::size_t count, bytes;
    std::uintptr_t misalignment;
  };

  static bool is_memory(Memory memory) {
    return static_cast<unsigned>(memory) <= static_cast<unsigned>(Memory::device);
  }

  void examine(const detail::Operand& in, const detail::Operand& out) const;
  void examine(const detail::RawView& view, bool input, const char* name) const;
  void examine_placement(const detail::Operand& in, const detail::Operand& out) const;

  const core::Description& description_;
  bool in_place_;
  Needs in_, out_;
};

}  // namespace crossfft::plan
