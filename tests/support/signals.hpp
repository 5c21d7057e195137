// Random signals and layouts for the spectral tests.
#pragma once

#include <cstring>
#include <random>

#include "tests/support/offsets.hpp"
#include "tests/support/spectral_reference.hpp"
#include "tests/support/targets.hpp"

namespace testing {

class Dice {
 public:
  explicit Dice(std::uint64_t seed, bool is_large = false, Index fused_length = 0)
      : engine_(seed), is_large_(is_large), fused_length_(fused_length) {}

  /// Whether the signal is to be long enough for up to 64 threads.
  bool is_large() const { return is_large_; }

  /// If not 0, the length of the transforms, which are few enough for simulated fused kernels.
  Index fused_length() const { return fused_length_; }

  Index between(Index least, Index most) {
    return least + static_cast<Index>(engine_() % (most - least + 1));
  }
  bool one_in(Index n) { return between(1, n) == 1; }

  /// Whole numbers about an offset, which every type holds exactly.
  Values noise(Index count, bool is_complex);

  /// Packed, or in any order and with gaps.
  cf::Extents strides(const cf::Extents& shape);

  /// Axes that hold that many channels.
  cf::Extents batch(Index channels);

  /// A route for an operation on that many channels, with any memory that it accepts.
  Target target(Index channels = 1);

  /// Also sets `window` to the window's values.
  cf::StftSettings segments(std::vector<double>& window);

 private:
  std::mt19937_64 engine_;
  bool is_large_;
  Index fused_length_;
};

template <class T>
constexpr bool is_complex = !cf::detail::Number<T>;

template <class T>
constexpr double tolerance = 100.0 * std::numeric_limits<cf::detail::PrecisionOf<T>>::epsilon();

template <class T>
std::vector<T> narrowed(const Values& values) {
  using Part = typename cf::detail::Traits<T>::Part;
  std::vector<T> result;
  for (const Exact& z : values) {
    if constexpr (is_complex<T>) {
      result.push_back({static_cast<Part>(z.real()), static_cast<Part>(z.imag())});
    } else {
      result.push_back(static_cast<Part>(z.real()));
    }
  }
  return result;
}

inline cf::Extents joined(cf::Extents batch, const cf::Extents& extents) {
  batch.insert(batch.end(), extents.begin(), extents.end());
  return batch;
}

/// Runs `execute(x, y, out, stream...)` on packed values, twice, and checks that it repeats its
/// bits, keeps its input and writes nothing but its output. Arrays start one element into their
/// buffers if `shifted`.
template <class In, class Out, class Execute>
Values computed_by(const Execute& execute, const cf::detail::PlanHandle& plan, const Target& target,
                   const Values& values, bool shifted) {
  const Index shift = shifted ? 1 : 0;
  const auto same = [](const auto& a, const auto& b) {
    return std::memcmp(a.data(), b.data(), a.size() * sizeof(a[0])) == 0;
  };
  const std::vector<Index> offsets = offsets_of(plan.input_shape(), plan.input_strides());
  const std::size_t signals = values.size() / offsets.size();
  std::vector<In> input = narrowed<In>(Values(signals * plan.input_size() + shift, 30000));
  const auto next = narrowed<In>(values);
  for (std::size_t i = 0; i < signals * offsets.size(); ++i) {
    input[shift + i / offsets.size() * plan.input_size() + offsets[i % offsets.size()]] = next[i];
  }
  const std::vector<Out> poison(plan.output_size() + 2, Out(NAN));
  const auto in = placed(input, target.in);
  const auto x = in.view().subview(shift);
  const auto y = x.subview((signals - 1) * plan.input_size());
  auto out = placed(poison, target.out);
  execute(x, y, out.view().subview(shift));
  std::vector<Out> found = fetched(out);
  CHECK(plan.backend() == backend_of(target.choice.kind));

  const TestStream stream;
  cf::copy(poison, out);
  execute(x, y, out.view().subview(shift), stream.get());
  stream.wait();
  CHECK(same(fetched(out), found));
  CHECK(same(fetched(in), input));

  Values result;
  for (const Index offset : offsets_of(plan.output_shape(), plan.output_strides())) {
    result.emplace_back(std::exchange(found[shift + offset], poison[0]));
  }
  CHECK(same(found, poison));
  return result;
}

template <class In, class Out>
Values computed(const cf::detail::SpectralPlan<In, Out>& plan, const Target& target,
                const Values& values, bool shifted = false) {
  return computed_by<In, Out>([&](auto x, auto /*y*/, auto... rest) { plan.execute(x, rest...); },
                              plan, target, values, shifted);
}

/// `values` are those of x, and then those of y.
template <class In, class Out>
Values computed(const cf::detail::PairPlan<In, Out>& plan, const Target& target,
                const Values& values, bool shifted = false) {
  return computed_by<In, Out>([&](auto... all) { plan.execute(all...); }, plan, target, values,
                              shifted);
}

/// Calls `test(In{}, dice)` for that many seeds, with each type of sample in turn.
template <class Test>
void on_random_signals(Index seeds, const Test& test) {
  on_seeds(subject() == Subject::gpu || sanitized ? seeds / 4 : seeds, [&](Index seed) {
    Dice dice(seed, !sanitized && seed % 23 == 0);
    switch (seed % 6) {
      case 0: CHECK_NOTHROW(test(float{}, dice)); break;
      case 1: CHECK_NOTHROW(test(double{}, dice)); break;
      case 2: CHECK_NOTHROW(test(std::int16_t{}, dice)); break;
      case 3: CHECK_NOTHROW(test(c64{}, dice)); break;
      case 4: CHECK_NOTHROW(test(c128{}, dice)); break;
      default: CHECK_NOTHROW(test(cf::ComplexInt16{}, dice));
    }
  });
}

/// The same at each length that a GPU fuses, with the types of sample that it fuses.
template <class Test>
void on_fused_signals(const Test& test) {
  constexpr Index lengths = 9;
  const Index rounds = subject() == Subject::gpu ? 24 : (sanitized ? 1 : 2);
  on_seeds(lengths * rounds, [&](Index seed) {
    Dice dice(seed, false, Index{64} << seed % lengths);
    const FusedKernels kernels;
    const bool is_real = dice.fused_length() > 8192 || seed % 2 == 0;
    switch ((is_real ? 0 : 2) + dice.between(0, 1)) {
      case 0: CHECK_NOTHROW(test(float{}, dice)); break;
      case 1: CHECK_NOTHROW(test(std::int16_t{}, dice)); break;
      case 2: CHECK_NOTHROW(test(c64{}, dice)); break;
      default: CHECK_NOTHROW(test(cf::ComplexInt16{}, dice));
    }
    kernels.check_used();
  });
}

inline void append(Values& to, const Values& more) {
  to.insert(to.end(), more.begin(), more.end());
}

/// One of the `count` equal parts of `all`.
inline Values part_of(const Values& all, Index part, Index count) {
  const Index size = std::ssize(all) / count;
  return {all.begin() + part * size, all.begin() + (part + 1) * size};
}

}  // namespace testing
