#pragma once

#include <crossfft/detail/export.hpp>
#include <crossfft/view.hpp>
#include <cstddef>
#include <memory>

namespace crossfft {
namespace detail {

template <class R, class T>
concept Pinnable = !std::same_as<std::remove_cvref_t<R>, Pinned<T>> && LastingRangeOf<R, T>;

/// Null if the memory cannot be pinned.
CROSSFFT_API std::shared_ptr<void> pin(const RawView& view, std::size_t element_bytes);
CROSSFFT_API std::shared_ptr<void> pin(const RawView& view, std::size_t element_bytes,
                                       std::int64_t device);

}  // namespace detail

/// Pins a caller's array while it, or a copy of it, lives, and stands for that array in calls.
/// Memory that cannot be pinned, such as a read-only mapping, is passed on as `Memory::host`.
/// The array must outlive it, and it must outlive the work.
template <class T>
class Pinned {
 public:
  template <detail::Pinnable<T> R>
  explicit Pinned(R&& array)  // NOLINT(bugprone-forwarding-reference-overload): constrained above
      : array_(array), pin_(detail::pin(detail::raw(array_), sizeof(T))) {}

  /// Pins with GPU `device`, for a program that has started no GPU yet and will not use GPU 0.
  template <detail::Pinnable<T> R>
  Pinned(R&& array, Count device)
      : array_(array), pin_(detail::pin(detail::raw(array_), sizeof(T), device)) {}

  T* data() const noexcept { return array_.data(); }
  std::size_t size() const noexcept { return array_.size(); }
  Memory memory() const noexcept { return pin_ ? Memory::pinned : Memory::host; }
  View<T> view() const { return {data(), size(), memory()}; }

  T* begin() const { return array_.begin(); }
  T* end() const { return array_.end(); }

 private:
  View<T> array_;
  std::shared_ptr<void> pin_;
};

template <detail::Contiguous R>
Pinned(R&&) -> Pinned<detail::ElementOfRange<R>>;
template <detail::Contiguous R>
Pinned(R&&, Count) -> Pinned<detail::ElementOfRange<R>>;

}  // namespace crossfft
