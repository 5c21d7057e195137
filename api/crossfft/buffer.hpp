#pragma once

#include <crossfft/detail/export.hpp>
#include <crossfft/view.hpp>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace crossfft {
namespace detail {

CROSSFFT_API std::shared_ptr<void> allocate(std::int64_t count, std::size_t element_bytes,
                                            Memory memory, std::int64_t device);
CROSSFFT_API void copy(const RawView& from, const RawView& to, std::size_t element_bytes,
                       const Stream* stream);
// These two call no GPU but `device`.
CROSSFFT_API void copy_through(std::int64_t device, const RawView& from, const RawView& to,
                               std::size_t element_bytes);
/// Throws unless the view lies in the kind of memory that it claims, within that GPU's reach.
CROSSFFT_API void check_memory(std::int64_t device, const RawView& view, std::size_t element_bytes,
                               const char* name);

}  // namespace detail

/// Owns aligned, uninitialised elements. `pinned` is ordinary memory where there is no GPU.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "a Buffer holds plain data");

 public:
  Buffer() = default;

  explicit Buffer(Count count, Memory memory = Memory::host, Count device = 0)
      : storage_(detail::allocate(count, sizeof(T), memory, device)),
        view_(static_cast<T*>(storage_.get()), count, memory) {}

  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    storage_ = std::exchange(other.storage_, {});
    view_ = std::exchange(other.view_, {});
    return *this;
  }

  T* data() noexcept { return view_.data(); }
  const T* data() const noexcept { return view_.data(); }
  std::size_t size() const noexcept { return view_.size(); }
  bool empty() const noexcept { return view_.empty(); }
  Memory memory() const noexcept { return view_.memory(); }

  View<T> view() & { return view_; }
  View<const T> view() const& { return view_; }
  void view() && = delete;

  /// Elements are within reach in host and pinned memory; on a device these throw.
  T* begin() { return view_.begin(); }
  T* end() { return view_.end(); }
  const T* begin() const { return view_.begin(); }
  const T* end() const { return view_.end(); }
  T& operator[](std::size_t index) { return view_[index]; }
  const T& operator[](std::size_t index) const { return view_[index]; }

 private:
  std::shared_ptr<void> storage_;
  View<T> view_;
};

/// Copies all of `from` to the start of `to`, between any two kinds of memory. Device data is
/// copied after the work on the legacy default stream.
template <detail::Lasting To, detail::Bytewise T = detail::ElementOfRange<To>,
          detail::RangeOf<const T> From>
void copy(From&& from, To&& to) {
  detail::copy(detail::raw(View<const T>(from)), detail::raw(View<T>(to)), sizeof(T), nullptr);
}

/// The same, ordered on `stream`. Both sides must outlive the copy.
template <detail::Lasting To, detail::Bytewise T = detail::ElementOfRange<To>,
          detail::LastingRangeOf<const T> From>
void copy(From&& from, To&& to, Stream stream) {
  detail::copy(detail::raw(View<const T>(from)), detail::raw(View<T>(to)), sizeof(T), &stream);
}

}  // namespace crossfft
