// A further CPU engine, which declines most problems and needs another alignment than FFTW. This
// file and one entry in the registry are all that it takes.
#include <atomic>
#include <numbers>

#include "dispatch/backends.hpp"
#include "tests/support/files.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/targets.hpp"

using namespace testing;

namespace {

constexpr Index sums_alignment = 64;
std::atomic<Index> transforms_summed{0};

template <class T>
class DirectSums final : public cf::core::CpuFft {
 public:
  explicit DirectSums(const cf::core::Problem& problem) : rows_(problem.batch()) {
    const auto turn = (problem.inverse ? 2 : -2) * std::numbers::pi_v<long double>;
    for (Index k = 0; k < problem.points(); ++k) {
      roots_.push_back(std::polar(1.0L, turn * k / problem.points()));
    }
  }

  void run(std::byte* in, std::byte* out) const override {
    if (!cf::core::is_aligned(in, sums_alignment) || !cf::core::is_aligned(out, sums_alignment)) {
      throw std::logic_error("the second engine was given misaligned data");
    }
    const Index n = std::ssize(roots_);
    for (Index k = 0; k < rows_ * n; ++k) {
      const auto* const row = reinterpret_cast<std::complex<T>*>(in) + k / n * n;
      std::complex<long double> sum;
      for (Index j = 0; j < n; ++j) sum += std::complex<long double>(row[j]) * roots_[j * k % n];
      reinterpret_cast<std::complex<T>*>(out)[k] = std::complex<T>(sum);
    }
    transforms_summed += rows_;
  }

 private:
  Index rows_;
  std::vector<std::complex<long double>> roots_;
};

/// Takes short complex rows, packed and out of place.
class SumsEngine final : public cf::core::CpuEngine {
 public:
  std::string_view name() const override { return "sums"; }
  Index alignment() const override { return sums_alignment; }

  std::optional<double> cost(const cf::core::Problem& problem) const override {
    const bool takes =
        problem.type == cf::core::Type::c2c && problem.rank() == 1 && problem.points() <= 32;
    return takes ? std::optional(0.0) : std::nullopt;
  }

  cf::core::Planned<cf::core::CpuFft> plan_fft(const cf::core::Problem& problem, int /*threads*/,
                                               cf::Effort /*effort*/) override {
    if (!cost(problem)) throw std::logic_error("the second engine was given what it had declined");
    // As an engine may, when it finds out only by planning.
    if (problem.points() == 7) return cf::core::Declined{"not 7 points", true};
    const cf::core::Layout rows = cf::core::packed(problem.in.element, problem.shape);
    if (problem.in_place || !problem.in.same_places(rows) || !problem.out.same_places(rows)) {
      return cf::core::Declined{"only packed rows, out of place"};
    }
    if (problem.precision() == Scalar::f32) return std::make_unique<DirectSums<float>>(problem);
    return std::make_unique<DirectSums<double>>(problem);
  }
};

/// Has the engine in the registry while a test runs.
class WithSecondEngine {
 public:
  WithSecondEngine() { cf::dispatch::backends().engines.push_back(&engine_); }
  WithSecondEngine(const WithSecondEngine&) = delete;
  WithSecondEngine& operator=(const WithSecondEngine&) = delete;
  ~WithSecondEngine() { cf::dispatch::backends().engines.pop_back(); }

 private:
  SumsEngine engine_;
};

bool uses_second_engine(const std::function<void()>& work) {
  const Index before = transforms_summed;
  work();
  return transforms_summed > before;
}

Target on_second_engine(Target target) {
  target.choice.engine = "sums";
  return target;
}

}  // namespace

TEST_CASE_FIXTURE(WithSecondEngine,
                  "random problems are right on every route with a second engine") {
  on_seeds(sanitized ? 60 : 300, [](Index seed) {
    Case c = random_case(seed, Size::small);
    c.target = on_second_engine(c.target);
    const std::string description = c.text();
    INFO(description);
    CHECK_NOTHROW(CheckedPlan(c).verify(seed));
  });
}

TEST_CASE_FIXTURE(WithSecondEngine,
                  "the engine that a choice names gets what it takes, at its alignment") {
  on_every_batch_target([](const Target& target) {
    const bool has_cpu = backend_of(target.choice.kind) != cf::Backend::gpu;
    for (const Index length : {6, 7, 32, 33}) {
      // 4 floats on, data is aligned for FFTW but not for this engine. So are most tiles of 6.
      for (const Index offset : {0, 1, 4}) {
        Case c = case_of<c64>({.shape = {length == 6 ? 3001 : 37, length}, .axes = {1}},
                              on_second_engine(target));
        c.in_offset = c.out_offset = offset;
        INFO(length, " points at offset ", offset);
        CHECK(uses_second_engine([&] { CheckedPlan(c).verify(); }) == (has_cpu && length % 2 == 0));
      }
    }
    CHECK(!uses_second_engine([&] {
      CheckedPlan(case_of<c64>({.shape = {5, 6}, .axes = {1}}, target)).verify();
    }));
  });
}

TEST_CASE_FIXTURE(WithSecondEngine, "a policy takes the engine that states the lower cost") {
  const Environment unnamed("CROSSFFT_ENGINE", "");
  for (const Index length : {12, 48}) {
    Case c = case_of<c64>({.shape = {length}}, {});
    c.policy = cf::Policy::cpu();
    CHECK(uses_second_engine([&] { CheckedPlan(c).verify(); }) == (length == 12));
  }
  CHECK(uses_second_engine(
      [] { cf::Plan<c64>({.shape = {12}}, {.policy = cf::Policy::measure()}); }));
  CHECK(cf::system_info().cpu_library.ends_with("; sums"));
  check_error(cf::Errc::unsupported, "no CPU engine called other",
              [] { cf::Plan<c64>({.shape = {12}}, Target{{.engine = "other"}}.options()); });
}
