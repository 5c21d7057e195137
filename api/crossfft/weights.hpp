#pragma once

#include <array>
#include <crossfft/detail/export.hpp>
#include <crossfft/view.hpp>
#include <memory>
#include <span>
#include <utility>

namespace crossfft {
namespace detail {

struct WeightsState;

CROSSFFT_API std::shared_ptr<const WeightsState> weights(std::span<const Numbers> lists,
                                                         bool per_axis);

}  // namespace detail

/// Factors for one side of a transform, which all of its batch shares. They are copied from any
/// kind of memory. They may have either precision, and be complex if that side is.
class Weights {
 public:
  Weights() = default;  ///< None.
  explicit Weights(std::shared_ptr<const detail::WeightsState> state) : state_(std::move(state)) {}

  /// One vector for each transformed axis, in the order of `Transform::axes`, such as windows. An
  /// empty one leaves its axis alone.
  template <detail::Factors... R>
  static Weights per_axis(const R&... vectors) {
    const std::array<detail::Numbers, sizeof...(R)> lists{detail::numbers(vectors)...};
    return Weights(detail::weights(lists, true));
  }

  /// One packed array, with the side's shape less its batch axes.
  template <detail::Factors R>
  static Weights array(const R& values) {
    return Weights(detail::weights(std::array{detail::numbers(values)}, false));
  }

  explicit operator bool() const noexcept { return state_ != nullptr; }  ///< Whether there are any.
  const std::shared_ptr<const detail::WeightsState>& state() const noexcept { return state_; }

 private:
  std::shared_ptr<const detail::WeightsState> state_;
};

}  // namespace crossfft
