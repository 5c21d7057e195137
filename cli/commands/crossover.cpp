#include "cli/commands/crossover.hpp"

#include <limits>
#include <random>

#include "core/system/timing.hpp"
#include "interop/any_plan.hpp"

namespace cli {
namespace {

constexpr cf::core::RaceRules bench_rules{.seconds = 0.15};

/// A plan with its arrays, in which a complex element is two numbers.
template <class Number>
class Contestant {
 public:
  Contestant(const TransformSpec& spec, const Way& way, cf::Engine engine)
      : plan_(spec.in(), spec.out(), spec.transform,
              {.policy = way.backend == cf::Backend::cpu ? cf::Policy::cpu() : cf::Policy::gpu(),
               .memory = way.memory,
               .engine = engine}),
        in_width_(cf::core::width_of(spec.in())),
        in_(plan_.input_size() * in_width_, way.memory),
        out_(plan_.output_size() * cf::core::width_of(spec.out()), way.memory),
        input_{{in_.data(), plan_.input_size(), way.memory}},
        output_{{out_.data(), plan_.output_size(), way.memory}} {}

  void run() const { plan_.run(input_, output_, nullptr); }

  /// The transform of noise that is the same for every way. Its imaginary parts are 0, which suits
  /// a real inverse too.
  std::vector<Number> result() {
    std::vector<Number> numbers(in_.size());
    std::minstd_rand random;
    for (std::size_t i = 0; i < numbers.size(); i += in_width_) {
      numbers[i] = std::uniform_real_distribution(-1.0F, 1.0F)(random);
    }
    cf::copy(numbers, in_);
    numbers.assign(out_.size(), std::numeric_limits<Number>::quiet_NaN());
    cf::copy(numbers, out_);
    run();
    cf::copy(out_, numbers);
    return numbers;
  }

 private:
  cf::interop::AnyPlan plan_;
  std::size_t in_width_;
  cf::Buffer<Number> in_, out_;
  cf::detail::Operand input_, output_;
};

template <class Number>
bool agree(const std::vector<Number>& found, const std::vector<Number>& expected) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    error += std::norm(found[i] - expected[i]);
    size += std::norm(expected[i]);
  }
  return error <= 1e-9 * size;
}

/// Times each way that can run, after checking its result against the CPU's.
template <class Number>
void time_ways(Crossover& crossover, cf::Engine engine) {
  std::vector<std::size_t> entered;
  std::vector<cf::core::Runner> runners;
  std::vector<Number> expected;
  for (std::size_t i = 0; i < (cf::gpu_count() > 0 ? ways.size() : 1); ++i) {
    try {
      const auto contestant = std::make_shared<Contestant<Number>>(crossover.spec, ways[i], engine);
      const std::vector<Number> found = contestant->result();
      if (i == 0) expected = found;
      if (!agree(found, expected)) {
        throw std::runtime_error(std::string("a wrong result from: ") + ways[i].title);
      }
      entered.push_back(i);
      runners.emplace_back([contestant] { contestant->run(); });
    } catch (const cf::Error& error) {
      if (i == 0 || error.code() != cf::Errc::out_of_memory) throw;
    }
  }
  const std::vector<double> medians = cf::core::race(runners, bench_rules);
  for (std::size_t i = 0; i < entered.size(); ++i) crossover.seconds[entered[i]] = medians[i];
}

}  // namespace

Crossover measure_crossover(const TransformSpec& spec, const cf::Options& options) {
  const auto decision_for = [&](cf::Memory memory) {
    return cf::interop::decide(
        spec.in(), spec.out(), spec.transform,
        {.policy = options.policy, .memory = memory, .engine = options.engine});
  };
  Crossover crossover{spec, {}, decision_for(cf::Memory::host), decision_for(cf::Memory::pinned)};
  (spec.precision == "f32" ? time_ways<float> : time_ways<double>)(crossover, options.engine);
  return crossover;
}

}  // namespace cli
