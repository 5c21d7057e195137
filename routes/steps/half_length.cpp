#include "core/kernels/real_butterflies.hpp"
#include "routes/steps/step_factories.hpp"
#include "routes/steps/steps.hpp"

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
StepPtr half_length_in(const Cpu& cpu, const Problem& problem) {
  const Index bins_bytes = problem.item_bytes();
  const Index signal_bytes = bins_bytes - 2 * Index{sizeof(T)};
  auto run = [=, rows = problem.batch(), inverse = problem.inverse,
              pairs = std::shared_ptr(make_cpu_route(cpu, pairs_of(problem), {})),
              butterflies = core::RealButterflies<T>(problem.points(), problem.inverse)](
                 Data in, Data out, std::byte* scratch, core::QueueId) {
    for (Index row = 0; row < rows; ++row) {
      if (inverse) {
        butterflies.run(in.re + row * bins_bytes, scratch);
        pairs->run({scratch}, out + row * signal_bytes);
      } else {
        pairs->run(in + row * signal_bytes, {scratch});
        butterflies.run(scratch, out.re + row * bins_bytes);
      }
    }
  };
  return step_of(std::move(run), bins_bytes);
}

}  // namespace

bool suits_half_length(const Cpu& cpu, const Problem& problem) {
  const Index row_bytes = problem.points() * bytes_of(problem.precision());
  const Problem plain = packed_problem(problem, false);
  return problem.in.same_places(plain.in) && problem.out.same_places(plain.out) &&
         !problem.in_place && problem.scale == 1 && problem.has_half_spectrum() &&
         problem.rank() == 1 && problem.points() % 2 == 0 &&
         row_bytes % cpu.engine.alignment() == 0 &&
         cpu.engine_for(problem).prefers_half_length(problem);
}

core::StepPtr half_length_step(const Cpu& cpu, const Problem& problem) {
  const bool is_single = problem.precision() == core::Scalar::f32;
  return is_single ? half_length_in<float>(cpu, problem) : half_length_in<double>(cpu, problem);
}

}  // namespace crossfft::routes
