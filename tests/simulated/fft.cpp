#include "tests/simulated/fft.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "backends/simd/engine.hpp"
#include "core/kernels/remap.hpp"
#include "core/problem/primes.hpp"
#include "core/system/failure.hpp"
#include "core/system/host.hpp"

namespace testing {
namespace {

using namespace crossfft::core;

constexpr Index most_points_without_work_area = 16;

template <class T>
void spoil_unless_hermitian(const Problem& p, std::complex<T>* bins) {
  const Index n = p.shape.back();
  const Index rows = p.points() / n;
  const Index lines = p.rank() > 1 ? p.shape[p.shape.size() - 2] : 1;
  const Index planes = rows / lines;
  for (Index row = 0; row < p.batch() * rows; ++row) {
    const Index mirror = row / rows * rows + (planes - row % rows / lines) % planes * lines +
                         (lines - row % lines) % lines;
    for (const Index k : {Index{0}, n % 2 == 0 ? n / 2 : 0}) {
      std::complex<T>& bin = bins[row * (n / 2 + 1) + k];
      if (bin != std::conj(bins[mirror * (n / 2 + 1) + k])) bin = NAN;
    }
  }
}

template <class T>
void leak_between_rows(const Problem& p, T* values) {
  const Index size = p.out.bytes() / p.batch() / Index{sizeof(T)};
  for (Index row = 0; row + 1 < p.batch(); row += 2) {
    for (Index i = row * size; i < (row + 1) * size; ++i) {
      const T both = 0 * values[i] * values[i + size];
      values[i] += both;
      values[i + size] += both;
    }
  }
}

class Kernels {
 public:
  explicit Kernels(const Problem& problem)
      : given_(problem),
        packed_(packed_problem(problem, false)),
        gather_(problem.in, packed_.in),
        scatter_(packed_.out, problem.out),
        spoil_(problem.in, problem.in, NAN),
        fft_(crossfft::simd::engine().plan_whole(packed_, 1)) {}

  Index work_bytes() const { return packed_.in.storage_bytes(); }

  void first_pass(Data in, std::byte* work) const {
    gather_.run(in, {work}, 1);
    if (given_.type == Type::c2r) spoil_.run(in, in, 1);
  }

  void second_pass(std::byte* work, Data out) const {
    if (given_.precision() == Scalar::f32) return finish<float>(work, out);
    finish<double>(work, out);
  }

 private:
  template <class T>
  void finish(std::byte* work, Data out) const {
    const HostMemory result = allocate_host(packed_.out.span_bytes());
    if (given_.type == Type::c2r) {
      spoil_unless_hermitian(packed_, reinterpret_cast<std::complex<T>*>(work));
    }
    fft_->enqueue({work}, {result.get()}, allocate_host(fft_->scratch_bytes()).get(), nullptr);
    const Index n = given_.shape.back();
    if (given_.has_half_spectrum() && n % 2 == 1 && (n % 9 == 0 || largest_prime_factor(n) > 127)) {
      leak_between_rows(packed_, reinterpret_cast<T*>(result.get()));
    }
    scatter_.run({result.get()}, out, 1);
    const Index pitch = n / 2 * 2 + 2;
    if (given_.type == Type::c2r && given_.batch() > 1 &&
        given_.out.same_places(packed_problem(given_, true).out)) {
      for (Index row = 0; row < given_.out.count() / n; ++row) {
        reinterpret_cast<T*>(out.re)[row * pitch + n] = 1;
      }
    }
    std::memset(work, 0xff, work_bytes());
  }

  Problem given_, packed_;
  HostRemap gather_, scatter_, spoil_;
  StepPtr fft_;
};

class SimulatedFft final : public Step {
 public:
  SimulatedFft(SimulatedQueues& queues, const Problem& problem)
      : queues_(queues), kernels_(std::make_shared<Kernels>(problem)), problem_(problem) {}

  Index scratch_bytes() const override {
    return problem_.points() > most_points_without_work_area ? kernels_->work_bytes() : 0;
  }

  void enqueue(Data in, Data out, std::byte* scratch, QueueId queue) const override {
    if (!is_aligned(in.re, problem_.complex_bytes()) ||
        !is_aligned(out.re, problem_.complex_bytes()) || !is_aligned(scratch, storage_alignment) ||
        problem_.in_place != (in.re == out.re)) {
      throw std::logic_error("the simulated FFT was given pointers that its plan does not allow");
    }
    const std::shared_ptr<std::byte> own =
        scratch_bytes() == 0 ? allocate_host(kernels_->work_bytes()) : nullptr;
    std::byte* const work = own ? own.get() : scratch;
    queues_.push(queue, [kernels = kernels_, in, work, own] { kernels->first_pass(in, work); });
    queues_.push(queue, [kernels = kernels_, out, work, own] { kernels->second_pass(work, out); });
  }

 private:
  SimulatedQueues& queues_;
  std::shared_ptr<const Kernels> kernels_;
  Problem problem_;
};

}  // namespace

Planned<Step> plan_simulated_fft(SimulatedQueues& queues, const Problem& problem) {
  const bool expressible = problem.type != Type::r2r && problem.rank() <= 3 && problem.scale == 1 &&
                           problem.in_is_native() && problem.out_is_native() &&
                           as_many(problem.in, problem.batch_rank) &&
                           as_many(problem.out, problem.batch_rank) &&
                           (!problem.in_place || is_standard_in_place(problem));
  const auto lengths = problem.lengths();
  if (!expressible || std::find(lengths.begin(), lengths.end(), 1) != lengths.end()) {
    throw std::logic_error("cuFFT could not be trusted with " + describe(problem));
  }
  if (problem.points() == 22 && problem.in.strides.back() > 1) {
    return Declined{"the simulated device refuses this layout"};
  }
  return std::make_unique<SimulatedFft>(queues, problem);
}

}  // namespace testing
