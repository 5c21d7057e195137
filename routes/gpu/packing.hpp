#pragma once

#include "routes/route.hpp"

namespace crossfft::routes {

/// Copies stretches of one plane of a strided array to and from the array's `compacted` form.
class Packing {
 public:
  explicit Packing(const Layout& layout);

  Index count() const { return count_; }
  Index element_bytes() const { return element_bytes_; }

  /// `packed` holds the elements from `first` on. `streaming` stores bypass the cache.
  void pack(const std::byte* array, Index first, Index count, std::byte* packed,
            bool streaming) const;
  void unpack(const std::byte* packed, Index first, Index count, std::byte* array,
              bool streaming) const;

 private:
  template <class Visit>
  void for_each_run(Index first, Index count, Visit visit) const;

  Layout axes_;
  Index count_;
  Index element_bytes_;
};

}  // namespace crossfft::routes
