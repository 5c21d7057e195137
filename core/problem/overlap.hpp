// Whether strided arrays share memory. The exact question is NP-hard, so the search is bounded.
#pragma once

#include "core/problem/layout.hpp"

namespace crossfft::core {

enum class Overlap { no, yes, unknown };

/// Whether two elements of one array lie in one place.
Overlap self_overlap(const Layout& layout);

/// Whether `a` shares a byte with `b`, which starts `distance` bytes after it.
Overlap overlap(const Layout& a, const Layout& b, Index distance);

}  // namespace crossfft::core
