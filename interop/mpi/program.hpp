// One rank's part of a schedule, with its buffers, copies, messages and local plans all prepared.
#pragma once

#include "interop/mpi/exchange.hpp"

namespace crossfft::mpi {

/// What a plan's programs share.
struct Context {
  const Problem& problem;
  const Ranks& ranks;
  Options options;
  bool prefers_gpu = false;  ///< for this rank's data, if that is on the host
};

class Program {
 public:
  /// Collective. Throws on all ranks if that way cannot be had. `gpu` is null if the rank uses
  /// none.
  Program(const Context& context, const Way& way, Sites sites, core::Device* gpu, Needs arrays);

  /// The rest of the preparation, which does not communicate.
  void plan_transforms();

  const Way& way() const { return way_; }

  bool shares_memory() const { return stores_.shared() != nullptr; }
  const std::vector<const Decision*>& decisions() const { return decisions_; }

  /// Collective. A rank that fails still meets the others and sends its messages, so that none
  /// waits for it, and returns the failure.
  std::exception_ptr run(const detail::RawView& in, const detail::RawView& out);

 private:
  struct LocalTransform {
    Region region;
    Array from, to;
    const interop::AnyPlan* plan = nullptr;  ///< null if the region is empty
  };

  struct Transfer {
    Traffic traffic;
    Batch batch;
  };

  /// An action's rounds, which are of one kind.
  struct Step {
    const Action* action;
    std::vector<LocalTransform> transforms{};
    std::vector<Transfer> transfers{};
  };

  struct Stage {
    Phase phase;
    std::vector<Step> steps{};
    int exchanges = 0;
  };

  void prepare(Stage& stage);
  const interop::AnyPlan& plan_for(const Action& action, const LocalTransform& local, Index rounds);

  void run(Stage& stage);
  void transform(const LocalTransform& local);
  void send(Transfer& transfer);
  void receive(Transfer& transfer);
  void copy(const std::vector<Copier::Job>& jobs);
  void finish(const core::Queue& queue);
  void meet() const;

  /// Runs `work` unless something has failed, and keeps its failure.
  template <class Work>
  void attempt(const Work& work) {
    try {
      if (!failure_) work();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  const Context& context_;
  Way way_;
  core::Device* gpu_;
  Stores stores_;
  std::unique_ptr<Copier> copier_;
  Requests requests_;
  core::Queue transform_queue_, copy_queue_;
  std::vector<Stage> stages_;
  std::map<std::pair<const Action*, PerAxis>, interop::AnyPlan> plans_;
  std::vector<const Decision*> decisions_;
  std::vector<Batch*> in_flight_;
  std::exception_ptr failure_;
};

}  // namespace crossfft::mpi
