#pragma once

#include <crossfft/detail/export.hpp>
#include <crossfft/detail/records.hpp>
#include <crossfft/extents.hpp>
#include <crossfft/view.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

namespace crossfft {

/// Who computes a transform. `both` divides a batch between the CPU and the GPU.
enum class Backend { cpu, gpu, both };

/// "cpu", "gpu" or "both".
CROSSFFT_API const char* to_string(Backend backend);

/// What a custom policy is asked.
struct Request {
  std::int64_t points = 0;  ///< points in one transform
  std::int64_t batch = 0;   ///< transforms in one call
  Memory memory = Memory::host;
};

/// The thresholds of `Policy::by_size`.
struct SizeRule {
  Count large_points = 8192;    ///< one transform of this many points goes to the GPU
  Count batched_points = 8192;  ///< so does a batch of two or more with this many in all
};

namespace detail {
struct PolicyState;
}

/// Chooses the backend of a plan.
class CROSSFFT_API Policy {
 public:
  Policy() = default;
  explicit Policy(std::shared_ptr<const detail::PolicyState> state) : state_(std::move(state)) {}

  /// The cheapest route by this machine's profile (see `tune`). Without one, the size rule is a
  /// first guess, which holds unless a short measurement predicts another route to be 1.2 times as
  /// fast. Sporadic work stays on the CPU. `CROSSFFT_POLICY` replaces it.
  static Policy automatic() { return {}; }
  static Policy cpu();  ///< The CPU, wherever the data lies.
  /// The GPU, or `Errc::no_device`. Like every policy that names none, it uses GPU 0.
  static Policy gpu();
  static Policy gpu(Count device);  ///< The GPU of that number.
  /// The GPU for large transforms and large batches, and otherwise the CPU.
  static Policy by_size(const SizeRule& rule = {}) {
    return from_rule({sizeof(detail::SizeRuleRecord), rule.large_points, rule.batched_points});
  }
  /// Times the routes on scratch data while planning, and keeps the fastest.
  static Policy measure();
  /// The backend that `choose` returns. It is asked once for each kind of memory that the plan
  /// meets.
  static Policy custom(std::function<Backend(const Request&)> choose);

  /// The same policy for one of several workers, which take the GPUs in turn: it uses GPU `worker`
  /// modulo their number, unless it names one.
  Policy for_worker(Count worker) const;
  /// The GPU that it uses, if it uses one. This may load the driver.
  int device() const;

  const std::shared_ptr<const detail::PolicyState>& state() const noexcept { return state_; }

 private:
  static Policy from_rule(const detail::SizeRuleRecord& rule);

  std::shared_ptr<const detail::PolicyState> state_;
};

}  // namespace crossfft
