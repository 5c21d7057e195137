#pragma once

#include "core/problem/element.hpp"

namespace crossfft::core {

/// A memcpy whose stores, if `streaming`, bypass the cache where the CPU allows.
void copy_bytes(std::byte* to, const std::byte* from, Index bytes, bool streaming);

}  // namespace crossfft::core
