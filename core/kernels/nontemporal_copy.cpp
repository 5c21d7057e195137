#include "core/kernels/nontemporal_copy.hpp"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include <cstring>

namespace crossfft::core {

void copy_bytes(std::byte* to, const std::byte* from, Index bytes,
                [[maybe_unused]] bool streaming) {
  Index done = 0;
#if defined(__SSE2__)
  constexpr Index least_streamed_bytes = 32 * line_bytes;  // repays the fence
  if (streaming && bytes >= least_streamed_bytes) {
    done = static_cast<Index>(-reinterpret_cast<std::uintptr_t>(to) % line_bytes);
    std::memcpy(to, from, done);
    for (; done + line_bytes <= bytes; done += line_bytes) {
      const auto* source = reinterpret_cast<const __m128i*>(from + done);
      auto* target = reinterpret_cast<__m128i*>(to + done);
      for (int i = 0; i < 4; ++i) _mm_stream_si128(target + i, _mm_loadu_si128(source + i));
    }
    _mm_sfence();
  }
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

}  // namespace crossfft::core
