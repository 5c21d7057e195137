// The counts behind `crossfft run --report`. The command makes a file of zeros, and every process
// of the program maps it and counts there, so nothing is lost to a fork, an exec or a crash.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

#include "interop/fftw3/side.hpp"

namespace crossfft::fftw3 {

struct Ledger {
  static constexpr const char* variable = "CROSSFFT_LEDGER";  ///< names the file

  using Counter = std::atomic<std::uint64_t>;

  /// The last to write wins.
  template <std::size_t capacity>
  class Text {
   public:
    void set(std::string_view text) {
      if (is_busy_.exchange(true)) return;
      letters_[text.copy(letters_.data(), capacity - 1)] = '\0';
      is_busy_ = false;
    }
    std::string_view get() const {
      return {letters_.begin(), std::find(letters_.begin(), letters_.end(), '\0')};
    }

   private:
    std::atomic<bool> is_busy_;
    std::array<char, capacity> letters_;
  };

  struct Runs {
    Counter count, nanoseconds;

    void add(double seconds) {
      count.fetch_add(1, std::memory_order_relaxed);
      nanoseconds.fetch_add(static_cast<std::uint64_t>(seconds * 1e9), std::memory_order_relaxed);
    }
    double seconds() const { return static_cast<double>(nanoseconds) * 1e-9; }
  };

  struct Entry {
    Counter key;  ///< the name's hash; 0: free
    Counter plans;
    BySide<Runs> runs;
    Text<127> name;
    Text<255> reason;
  };

  /// The entry of that name, or `others` if the table is too full.
  Entry& entry(std::string_view name) {
    constexpr std::size_t most_probes = 64;
    const std::uint64_t key = std::hash<std::string_view>{}(name) | 1;
    for (std::size_t probe = 0; probe < most_probes; ++probe) {
      Entry& candidate = entries[((key >> 1) + probe) % entries.size()];
      std::uint64_t found = 0;
      if (candidate.key.compare_exchange_strong(found, key)) candidate.name.set(name);
      if (found == 0 || found == key) return candidate;
    }
    others.name.set("all others");
    return others;
  }

  Runs gpu_planning;  ///< with CUDA's start
  Entry others;
  std::array<Entry, 1 << 14> entries;
};

}  // namespace crossfft::fftw3
