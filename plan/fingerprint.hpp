#pragma once

#include <boost/pfr.hpp>
#include <crossfft/weights.hpp>
#include <string>

#include "dispatch/settings.hpp"

namespace crossfft::plan {

/// The bytes of all that a cached plan depends on. It goes through every field of a struct, so that
/// a new one cannot be forgotten.
class Fingerprint {
 public:
  template <class... Parts>
  explicit Fingerprint(const Parts&... parts) {
    (add(parts), ...);
  }

  /// False if a part belongs to the caller, and so cannot be compared or kept.
  bool is_whole() const { return is_whole_; }
  std::string take() { return std::move(bytes_); }

 private:
  template <class T>
  void add(const T& value) {
    if constexpr (std::is_aggregate_v<T>) {
      boost::pfr::for_each_field(value, [this](const auto& field) { this->add(field); });
    } else {
      add_bytes(&value, 1);
    }
  }
  template <class T>
  void add(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <class T>
  void add(const std::vector<T>& values) {
    add(values.size());
    add_bytes(values.data(), values.size());
  }
  void add(const Extents& extents) { add(static_cast<const Extents::vector&>(extents)); }
  void add(const Weights& weights) { is_whole_ &= !weights; }
  void add(std::string_view name) { add(std::vector(name.begin(), name.end())); }
  void add(const Count& count) { add(core::Index{count}); }
  void add(const std::shared_ptr<const detail::PolicyState>& policy) { add(*policy); }
  void add(const std::shared_ptr<routes::Arena>& workspace) { is_whole_ &= !workspace; }
  template <class F>
  void add(const std::function<F>& function) {
    is_whole_ &= !function;
  }

  template <class T>
  void add_bytes(const T* values, std::size_t count) {
    static_assert(std::is_arithmetic_v<T> || std::is_enum_v<T>);
    bytes_.append(reinterpret_cast<const char*>(values), count * sizeof(T));
  }

  std::string bytes_;
  bool is_whole_ = true;
};

}  // namespace crossfft::plan
