// What lies behind a distributed plan: its ranks, and a program for each way its data has been
// held.
#pragma once

#include "interop/mpi/program.hpp"

namespace crossfft::detail {

/// Making, running and destroying one are collective.
class DistributedState : public core::Interface {
 public:
  DistributedState(MPI_Comm ranks, mpi::Problem problem, Options options);
  ~DistributedState() override;

  const mpi::Group& all() const { return ranks_.all; }
  const mpi::Problem& problem() const { return problem_; }
  const Options& options() const { return context_.options; }
  /// For data in `Options::memory`.
  const mpi::Program& usual() const { return *usual_; }

  void run(const RawView& in, const RawView& out, bool is_one_array);

 private:
  bool would_use_gpu() const;
  core::Index bytes(bool input, int rank) const;
  void check_views(const RawView& in, const RawView& out) const;
  mpi::Program& program(mpi::Sites own);
  std::unique_ptr<mpi::Program> make_program(mpi::Sites own, bool all_on_device) const;

  mpi::Problem problem_;
  mpi::Ranks ranks_;
  mpi::Context context_;
  /// By the sites of every rank, which all know. So they make and destroy them in one order.
  std::map<std::vector<mpi::Sites>, std::unique_ptr<mpi::Program>> programs_;
  const mpi::Program* usual_ = nullptr;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace crossfft::detail
