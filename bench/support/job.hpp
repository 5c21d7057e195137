// A batch of packed transforms, as the benchmarks describe it.
#pragma once

#include <crossfft/crossfft.hpp>
#include <string>
#include <vector>

namespace cf = crossfft;

namespace bench {

using Index = std::int64_t;

constexpr Index MiB = 1 << 20;

/// Inverses are scaled, so they cost every contender that work too.
enum class Type { forward, inverse, real_forward, real_inverse };
enum class Precision { f32, f64 };

struct Job {
  std::vector<Index> lengths;
  Index batch = 1;
  Type type = Type::forward;
  Precision precision = Precision::f32;
  cf::Memory memory = cf::Memory::host;

  bool is_inverse() const { return type == Type::inverse || type == Type::real_inverse; }
  Index scalar_bytes() const { return precision == Precision::f32 ? 4 : 8; }

  Index points() const {
    Index all = 1;
    for (const Index length : lengths) all *= length;
    return all;
  }

  /// Of one transform's side, in that side's elements.
  Index elements(bool input) const {
    const bool halved = type == (input ? Type::real_inverse : Type::real_forward);
    return halved ? points() / lengths.back() * (lengths.back() / 2 + 1) : points();
  }
  bool is_real(bool input) const {
    return type == (input ? Type::real_forward : Type::real_inverse);
  }
  Index bytes(bool input) const {
    return batch * elements(input) * scalar_bytes() * (is_real(input) ? 1 : 2);
  }

  cf::detail::Element element(bool input) const {
    return {precision == Precision::f32 ? cf::detail::Scalar::f32 : cf::detail::Scalar::f64,
            is_real(input) ? cf::detail::Parts::real : cf::detail::Parts::interleaved};
  }

  cf::Transform transform() const {
    cf::Transform all{.shape = lengths,
                      .direction = is_inverse() ? cf::Direction::inverse : cf::Direction::forward};
    all.shape.insert(all.shape.begin(), batch);
    for (Index axis = 1; axis <= std::ssize(lengths); ++axis) all.axes.push_back(axis);
    return all;
  }

  Job in(cf::Memory where) const {
    Job moved = *this;
    moved.memory = where;
    return moved;
  }

  std::string name() const {
    std::string words =
        is_real(true) ? "r2c" : (is_real(false) ? "c2r" : (is_inverse() ? "inverse" : "c2c"));
    words += precision == Precision::f32 ? " f32 " : " f64 ";
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      words.append(i > 0 ? "x" : "").append(std::to_string(lengths[i]));
    }
    return batch > 1 ? words + ", batch " + std::to_string(batch) : words;
  }
};

/// The problems of 64 MiB and more on which other libraries are raced.
inline std::vector<Job> large_jobs() {
  return {{{1 << 23}},    {{256, 256, 256}}, {{1024, 1024}, 8},
          {{8192}, 2048}, {{1009}, 16384},   {{512}, 1 << 17}};
}

}  // namespace bench
