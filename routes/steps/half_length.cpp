#include "routes/steps/half_length.hpp"

#include "core/kernels/real_butterflies.hpp"

namespace crossfft::routes {
namespace {

Problem pairs_of(Problem problem) {
  problem.type = core::Type::c2c;
  problem.shape = problem.out.extents = {problem.shape.back() / 2};
  problem.batch_rank = 0;
  return packed_problem(problem, false);
}

/// Every other row of bins is misaligned, so the pairs' transform lies in scratch memory.
template <class T>
class HalfLength final : public core::Step {
 public:
  HalfLength(const Cpu& cpu, const Problem& problem)
      : inverse_(problem.inverse),
        rows_(problem.batch()),
        bins_bytes_(problem.item_bytes()),
        pairs_(make_cpu_route(cpu, pairs_of(problem), {})),
        butterflies_(problem.points(), inverse_) {}

  Index scratch_bytes() const override { return bins_bytes_; }

  void enqueue(Data in, Data out, std::byte* scratch, core::QueueId /*queue*/) const override {
    const Index signal_bytes = bins_bytes_ - 2 * Index{sizeof(T)};
    for (Index row = 0; row < rows_; ++row) {
      if (inverse_) {
        butterflies_.run(in.re + row * bins_bytes_, scratch);
        pairs_->run({scratch}, out + row * signal_bytes);
      } else {
        pairs_->run(in + row * signal_bytes, {scratch});
        butterflies_.run(scratch, out.re + row * bins_bytes_);
      }
    }
  }

 private:
  bool inverse_;
  Index rows_, bins_bytes_;
  std::unique_ptr<Route> pairs_;
  core::RealButterflies<T> butterflies_;
};

}  // namespace

bool suits_half_length(const Cpu& cpu, const Problem& problem) {
  const Index row_bytes = problem.points() * bytes_of(problem.precision());
  return problem.has_half_spectrum() && problem.rank() == 1 && problem.points() % 2 == 0 &&
         row_bytes % cpu.alignment() == 0 && cpu.engine_for(problem).prefers_half_length(problem);
}

core::StepPtr half_length_step(const Cpu& cpu, const Problem& problem) {
  if (problem.precision() == core::Scalar::f32) {
    return std::make_shared<HalfLength<float>>(cpu, problem);
  }
  return std::make_shared<HalfLength<double>>(cpu, problem);
}

}  // namespace crossfft::routes
