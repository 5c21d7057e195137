#pragma once

#include <crossfft/decision.hpp>
#include <crossfft/detail/element.hpp>
#include <crossfft/detail/export.hpp>
#include <crossfft/task.hpp>
#include <crossfft/view.hpp>
#include <cstddef>
#include <memory>

namespace crossfft::detail {

/// One side of a call. `im` is used by split arrays only.
struct Operand {
  RawView re{};
  RawView im{};
};

class PlanState;

/// A plan without its types.
class CROSSFFT_API PlanHandle {
 public:
  PlanHandle() = default;
  PlanHandle(Element in, Element out, const TransformRecord& transform,
             const OptionsRecord& options);
  explicit PlanHandle(std::shared_ptr<const PlanState> state) : state_(std::move(state)) {}
  PlanHandle(PlanHandle&&) noexcept = default;
  PlanHandle& operator=(PlanHandle&&) noexcept = default;

  /// False once moved from or if default-constructed; every other member then throws.
  explicit operator bool() const noexcept { return state_ != nullptr; }

  std::size_t input_size() const;   ///< Elements that the input must hold.
  std::size_t output_size() const;  ///< Elements that the output must hold.

  const Extents& input_shape() const;     ///< The input's extents.
  const Extents& output_shape() const;    ///< The output's extents.
  const Extents& input_strides() const;   ///< In input elements, one per axis.
  const Extents& output_strides() const;  ///< In output elements, one per axis.

  /// Where the plan runs and why, for data in `Options::memory`.
  const Decision& decision() const;
  Backend backend() const { return decision().backend; }  ///< That decision's backend.
  /// The decision for data in `memory`. It prepares that route if it is new to the plan.
  const Decision& decision(Memory memory) const;
  const Decision& decision(Memory in, Memory out) const;  ///< For sides in different memory.

  /// Throws, once, the error of CPU work that failed on a stream. Wait for the stream first.
  void check() const;

  const PlanState& state() const;

 protected:
  void run(const Operand& in, const Operand& out, const Stream* stream) const;
  void run_in_place(const Operand& data, std::size_t element_bytes, const Stream* stream) const;
  Task start(const Operand& in, const Operand& out) const;
  Task start_in_place(const Operand& data, std::size_t element_bytes) const;
  PlanHandle inverted() const;

 private:
  std::shared_ptr<const PlanState> state_;
};

}  // namespace crossfft::detail
