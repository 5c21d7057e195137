#include "bench/support/grid.hpp"

#include <cmath>
#include <random>
#include <sstream>
#include <stdexcept>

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

std::vector<Job> cpu_jobs() {
  std::vector<Job> jobs;
  for (const char* name :
       {// Single transforms: powers of two, smooth lengths, primes.
        "c2c f32 16", "c2c f64 32", "c2c f32 64", "r2c f32 128", "c2c f32 256", "c2r f64 512",
        "c2c f32 1024", "r2c f32 1024", "c2c f64 1024", "c2r f32 2048", "c2c f32 4096",
        "inverse f64 4096", "r2c f32 8192", "c2c f32 16384", "r2c f64 32768", "c2c f32 65536",
        "c2r f32 131072", "c2c f64 262144", "c2c f32 1048576", "r2c f32 4194304", "c2c f64 4194304",
        "c2c f32 16777216", "c2c f32 60", "r2c f64 360", "c2c f32 1000", "c2c f64 2187",
        "r2c f32 3375", "c2r f32 6000", "c2c f64 10000", "r2c f32 44100", "inverse f32 100000",
        "c2r f64 480000", "c2c f32 1000000", "r2c f32 6000000", "c2c f64 31", "c2c f32 127",
        "c2c f32 1009", "r2c f64 4099", "c2c f32 65537", "c2r f32 100003", "c2c f64 1000003",
        // Batches.
        "c2c f32 16, batch 1024", "r2c f32 32, batch 100000", "c2c f64 64, batch 256",
        "c2c f32 256, batch 64", "c2r f32 512, batch 100", "r2c f32 1024, batch 1024",
        "inverse f32 2048, batch 512", "r2c f64 4096, batch 2048", "c2c f32 8192, batch 2048",
        "c2c f32 262144, batch 16", "c2c f32 30, batch 2000", "c2r f64 100, batch 500",
        "r2c f32 1000, batch 700", "c2c f64 1536, batch 64", "c2c f32 17, batch 4096",
        "r2c f32 251, batch 200", "c2c f32 1009, batch 2048",
        // Two and three axes.
        "c2c f32 16x16", "c2c f64 64x64", "c2c f32 256x256", "r2c f32 200x300", "c2r f64 512x512",
        "c2c f32 1024x1024", "r2c f32 1080x1920", "c2c f32 4096x4096", "c2c f32 32x32, batch 256",
        "r2c f64 128x128, batch 20", "c2c f32 101x103", "c2c f32 16x16x16", "c2c f64 24x24x24",
        "r2c f32 64x64x64", "c2r f32 100x100x100", "r2c f64 192x192x192", "c2c f32 256x256x256"}) {
    jobs.push_back(job_named(name));
  }
  return jobs;
}

Job job_named(const std::string& name) {
  Job job;
  std::istringstream words(name);
  std::string word;
  words >> word >> word;
  for (char mark = 'x'; mark == 'x' && words >> job.lengths.emplace_back(); words >> mark) mark = 0;
  if (words >> word) words >> job.batch;
  for (const Type type : {forward, inverse, real_forward, real_inverse}) {
    for (const Precision precision : {f32, f64}) {
      job.type = type;
      job.precision = precision;
      if (job.name() == name && job.points() > 1) return job;
    }
  }
  throw std::runtime_error("'" + name + "' is no problem such as 'r2c f32 64x64, batch 8'");
}

}  // namespace bench
