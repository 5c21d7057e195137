#pragma once

#include "routes/route.hpp"

namespace crossfft::routes {

/// Copies stretches of one plane of a strided array to and from the array's `compacted` form.
class Packing {
 public:
  explicit Packing(const Layout& layout);

  Index count() const { return count_; }
  Index element_bytes() const { return element_bytes_; }

  enum class Way { pack, unpack };

  /// `packed` holds the elements from `first` on. `streaming` stores bypass the cache.
  void copy(Way way, std::byte* array, Index first, Index count, std::byte* packed,
            bool streaming) const;

 private:
  Layout axes_;
  Index count_;
  Index element_bytes_;
};

}  // namespace crossfft::routes
