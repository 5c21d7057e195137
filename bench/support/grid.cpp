#include "bench/support/grid.hpp"

#include <cmath>
#include <random>

#include "core/problem/primes.hpp"

namespace bench {

using enum Type;
using enum Precision;

std::vector<Job> fixed_grid() {
  const std::vector<Job> shapes{{{64}},
                                {{360}, 1, real_forward, f64},
                                {{509}},
                                {{2048}},
                                {{2003}, 1, real_forward},
                                {{8192}, 1, inverse, f64},
                                {{12000}},
                                {{32768}, 1, real_forward},
                                {{30011}, 1, forward, f64},
                                {{131072}},
                                {{500000}, 1, real_inverse},
                                {{1 << 21}, 1, forward, f64},
                                {{1000003}},
                                {{1 << 23}},
                                {{128}, 24},
                                {{512}, 100, real_forward},
                                {{251}, 40, forward, f64},
                                {{2048}, 150},
                                {{1000}, 700, real_forward, f64},
                                {{4096}, 500, real_inverse},
                                {{1021}, 1500},
                                {{32}, 100000},
                                {{100000}, 48, inverse},
                                {{1 << 19}, 6, real_forward},
                                {{8192}, 2048},
                                {{2048}, 16384, real_forward, f64},
                                {{512}, 1 << 17},
                                {{48, 48}},
                                {{200, 300}, 1, real_forward},
                                {{128, 128}, 20, forward, f64},
                                {{1080, 1920}, 1, real_forward},
                                {{512, 512}, 128},
                                {{24, 24, 24}, 1, forward, f64},
                                {{100, 100, 100}, 1, real_inverse},
                                {{200, 200, 200}}};
  std::vector<Job> jobs;
  for (const Job& shape : shapes) jobs.insert(jobs.end(), {shape, shape.in(cf::Memory::pinned)});
  return jobs;
}

std::vector<Job> random_grid(std::uint64_t seed, int count) {
  std::mt19937_64 random(seed);
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random() % 1000) / 1000;
  };
  const auto length = [&](double bits) {
    const std::uint64_t style = random() % 5;
    if (style < 2) return Index{1} << std::lround(bits);
    Index n = std::lround(std::exp2(bits));
    if (style < 4) return cf::next_fast_length(n);
    while (cf::core::largest_prime_factor(n) != n) ++n;
    return n;
  };
  std::vector<Job> jobs(count);
  for (Job& job : jobs) {
    const double all_bits = between(8, 24);
    const double bits =
        random() % 2 == 0 ? between(4, std::min(all_bits, 20.0)) : std::min(all_bits, 22.0);
    const std::uint64_t rank = bits > 9 && random() % 3 == 0 ? 2 + random() % 2 : 1;
    while (job.lengths.size() < rank) {
      job.lengths.push_back(length(bits / static_cast<double>(rank)));
    }
    job.batch = std::max<Index>(std::lround(std::exp2(all_bits)) / job.points(), 1);
    job.type = static_cast<Type>(random() % 4);
    job.precision = random() % 3 == 0 ? f64 : f32;
    job.memory = random() % 2 == 0 ? cf::Memory::host : cf::Memory::pinned;
  }
  return jobs;
}

}  // namespace bench
