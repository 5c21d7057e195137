// The error of each backend against length, beside a long-double reference.
#include <cstdio>
#include <random>

#include "bench/support/fixture.hpp"
#include "tests/support/reference.hpp"

namespace {

using namespace bench;
using testing::Exact;

template <class In, class Out>
double error_of(const cf::Transform& transform, const cf::Options& options,
                const testing::Array& input, const testing::Array& expected) {
  const cf::Plan<In, Out> plan(transform, options);
  std::vector<In> in(plan.input_size());
  for (std::size_t i = 0; i < in.size(); ++i) {
    if constexpr (std::is_floating_point_v<In>) {
      in[i] = static_cast<In>(input.values[i].real());
    } else {
      in[i] = In(input.values[i]);
    }
  }
  std::vector<Out> out(plan.output_size());
  plan.execute(in, out);
  return testing::worst_error(transform, {expected.shape, {out.begin(), out.end()}}, expected);
}

/// The worst over a complex transform, a real one and a DCT-II, as cells in units of epsilon.
std::vector<std::string> row_for(Index n) {
  std::minstd_rand random;
  const auto noise = [&] { return std::uniform_real_distribution(-1.0F, 1.0F)(random); };
  std::array<double, 6> worst{};
  const auto note = [&]<template <class> class In, template <class> class Out>(cf::Kind kind) {
    const cf::Transform transform{.shape = {n}, .kind = kind};
    constexpr bool real = std::is_floating_point_v<In<float>>;
    testing::Array input{{n}, testing::Values(n)};
    for (Exact& value : input.values) value = {noise(), real ? 0 : noise()};
    const testing::Array expected =
        testing::reference(transform, real, kind != cf::Kind::none, input);
    const std::array<cf::Options, 3> backends{
        {{.policy = cf::Policy::cpu(), .engine = cf::Engine::simd},
         {.policy = cf::Policy::cpu(), .engine = cf::Engine::fftw},
         {.policy = cf::Policy::gpu()}}};
    for (std::size_t i = 0; i < (cf::gpu_count() > 0 ? 3 : 2); ++i) {
      worst[i] = std::max(
          worst[i],
          error_of<In<float>, Out<float>>(transform, backends[i], input, expected) * 0x1p23);
      worst[3 + i] = std::max(
          worst[3 + i],
          error_of<In<double>, Out<double>>(transform, backends[i], input, expected) * 0x1p52);
    }
  };
  note.operator()<std::complex, std::complex>(cf::Kind::none);
  note.operator()<std::type_identity_t, std::complex>(cf::Kind::none);
  if (n < 1 << 19) note.operator()<std::type_identity_t, std::type_identity_t>(cf::Kind::dct2);
  std::vector<std::string> cells{std::to_string(n)};
  for (const double error : worst) cells.push_back(error > 0 ? ratio_text(error) : "-");
  cells.push_back(ratio_text(testing::error_bound({.shape = {n}}, 1)));
  return cells;
}

}  // namespace

int main() try {
  print_heading("Relative L2 error, in units of epsilon",
                {"Length", "float, simd", "float, FFTW", "float, GPU", "double, simd",
                 "double, FFTW", "double, GPU", "Promised"});
  for (const Index n : {16, 127, 1000, 1009, 1024, 19683, 65536, 100003, 1000000, 1 << 20}) {
    print_row(row_for(n));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
