// The vector engine on the instruction set that CROSSFFT_ISA names.
// Arrays touch pages that may not be read, since sanitizers do not see masked accesses.
#include <sys/mman.h>

#include <random>

#include "dispatch/policy.hpp"
#include "tests/support/check.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"

using namespace testing;

namespace {

/// Emulators are given fewer lengths.
const Index longest_of_all = setting("CROSSFFT_TEST_LENGTHS", sanitized ? 130 : 300);
const bool fences_ends = setting("CROSSFFT_TEST_END_FENCES", 1) != 0;

template <class T>
class Fenced {
 public:
  Fenced(std::size_t count, bool at_end)
      : bytes_((count * sizeof(T) / page + 3) * page),
        map_(static_cast<std::byte*>(
            mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        values_(
            reinterpret_cast<T*>(at_end ? map_ + bytes_ - page - count * sizeof(T) : map_ + page),
            count) {
    mprotect(map_ + page, bytes_ - 2 * page, PROT_READ | PROT_WRITE);
  }
  Fenced(const Fenced&) = delete;
  Fenced& operator=(const Fenced&) = delete;
  ~Fenced() { munmap(map_, bytes_); }

  std::span<T> values() const { return values_; }

 private:
  static constexpr std::size_t page = 64 << 10;  // the largest that Linux has
  std::size_t bytes_;
  std::byte* map_;
  std::span<T> values_;
};

template <class T>
constexpr bool is_real = std::is_floating_point_v<T>;

/// In units of epsilon, on each of those engines.
template <class In, class Out>
std::vector<double> errors_of(const cf::Transform& transform, int threads,
                              const std::vector<cf::Engine>& engines) {
  using Number = cf::detail::PrecisionOf<Out>;
  std::vector<double> errors;
  Array expected;
  for (const cf::Engine engine : engines) {
    const cf::Plan<In, Out> plan(
        transform, {.policy = cf::dispatch::forced({.threads = threads}), .engine = engine});
    const bool at_end = fences_ends && transform.shape.back() % 5 != 0;
    const Fenced<In> in(plan.input_size(), at_end);
    const Fenced<Out> out(plan.output_size(), at_end);
    std::minstd_rand random(static_cast<unsigned>(plan.input_size()));
    const auto noise = [&] { return std::uniform_real_distribution<Number>(-1, 1)(random); };
    for (In& value : in.values()) {
      value = noise();
      if constexpr (!is_real<In>) value.imag(noise());
    }
    std::ranges::fill(out.values(), Out(NAN));
    plan.execute(in.values(), out.values());
    if (errors.empty()) {
      expected = reference(transform, is_real<In>, is_real<Out>,
                           {plan.input_shape(), {in.values().begin(), in.values().end()}},
                           sizeof(Number) == 4 ? Digits::of_double : Digits::all);
    }
    const Array found{expected.shape, {out.values().begin(), out.values().end()}};
    errors.push_back(worst_error(transform, found, expected) /
                     std::numeric_limits<Number>::epsilon());
  }
  return errors;
}

/// Calls `check(errors)` for a complex transform and both real ones, in both precisions.
void in_each_type(cf::Transform transform, int threads, const std::vector<cf::Engine>& engines,
                  const std::function<void(const std::vector<double>&)>& check) {
  std::string name = "shape";
  for (const Index n : transform.shape) name += ' ' + std::to_string(n);
  INFO(name, ", threads ", threads);
  const auto in_precision = [&]<class T>(T) {
    using Complex = std::complex<T>;
    INFO(sizeof(T), " bytes");
    transform.direction = cf::Direction::natural;
    check(errors_of<T, Complex>(transform, threads, engines));
    check(errors_of<Complex, T>(transform, threads, engines));
    transform.direction = sizeof(T) == 4 ? cf::Direction::inverse : cf::Direction::forward;
    check(errors_of<Complex, Complex>(transform, threads, engines));
  };
  in_precision(float{});
  in_precision(double{});
}

void check_bound(const cf::Transform& transform, int threads = 1) {
  in_each_type(transform, threads, {cf::Engine::simd}, [&](const std::vector<double>& errors) {
    CHECK(errors[0] <= error_bound(transform, 1));
  });
}

}  // namespace

TEST_CASE("every short length is right, alone and in a batch") {
  for (Index n = 1; n <= longest_of_all; ++n) {
    check_bound({.shape = {n}});
    check_bound({.shape = {2 + n % 18, n}, .axes = {1}});
  }
}

TEST_CASE("columns of every short length are right, at any width") {
  for (Index n = 2; n <= longest_of_all; ++n) {
    check_bound({.shape = {1 + n % 3, n, 2 + n * 7 % 19}, .axes = {1}});
  }
}

TEST_CASE("DCTs and DSTs of every short length are right") {
  for (Index n = 2; n <= longest_of_all / 4; ++n) {
    for (int kind = 1; kind <= 8; ++kind) {
      const cf::Transform transform{.shape = {3, n},
                                    .axes = {1},
                                    .norm = n % 3 == 0 ? cf::Norm::ortho : cf::Norm::backward,
                                    .kind = static_cast<cf::Kind>(kind)};
      INFO(n, " points, kind ", kind);
      CHECK(errors_of<float, float>(transform, 1, {cf::Engine::simd})[0] <=
            error_bound(transform, 1));
      CHECK(errors_of<double, double>(transform, 1, {cf::Engine::simd})[0] <=
            error_bound(transform, 1));
    }
  }
}

TEST_CASE("lengths of two passes and more are right") {
  for (const Index n :
       {512, 1000, 1009, 1024, 2187, 2 * 1009, 31 * 127, 4096, 8 * 17 * 19, 11 * 13 * 49, 16384}) {
    check_bound({.shape = {n}});
  }
  for (const cf::Extents& shape :
       {cf::Extents{32, 32}, {12, 131}, {131, 12}, {7, 16, 24}, {4, 3, 5, 6}}) {
    check_bound({.shape = shape});
  }
}

TEST_CASE("transforms that threads share within their caches are right") {
  for (const cf::Extents& shape : {cf::Extents{16384}, {8209}, {130, 144}}) {
    check_bound({.shape = shape}, 5);
  }
}

TEST_CASE("transforms beyond the cache are right, on one thread and on many" *
          doctest::test_suite("large")) {
  for (const int threads : {1, 5}) {
    for (const cf::Extents& shape : {cf::Extents{1 << 18}, {177147}, {40009}, {512, 600}}) {
      check_bound({.shape = shape}, threads);
    }
  }
}

TEST_CASE("the error is within 1.5 times FFTW's" * doctest::test_suite("large")) {
  if (!has_fftw()) return skip("this build has no FFTW");
  for (const Index n :
       {16, 30, 64, 97, 127, 171, 243, 257, 473, 1000, 1009, 1024, 4096, 19683, 44100, 65536}) {
    // Over rows enough for the error not to be luck.
    const cf::Transform transform{.shape = {std::max<Index>(4096 / n, 1), n}, .axes = {1}};
    in_each_type(transform, 1, {cf::Engine::simd, cf::Engine::fftw},
                 [](const std::vector<double>& errors) { CHECK(errors[0] <= 1.5 * errors[1]); });
  }
}

TEST_CASE("an instruction set that the CPU lacks is refused") {
  const Environment set("CROSSFFT_ISA", "mmx");
  check_refused("CROSSFFT_ISA is \"mmx\", but this CPU and build have only",
                [] { cf::Plan<c64>({.shape = {8}}); });
}

int main(int argc, char** argv) { return run_tests(argc, argv, why_no_instruction_set()); }
