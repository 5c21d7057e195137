// A cube of complex doubles over the ranks of a job, by crossfft and by FFTW-MPI.
// Usage: mpirun -n RANKS bench-mpi LENGTH [gpu] [fftw] [ways]
#if CROSSFFT_HAS_FFTW_MPI
#include <fftw3-mpi.h>
#endif
#include <algorithm>
#include <crossfft/mpi.hpp>
#include <cstdio>
#include <fstream>
#include <numbers>

#include "bench/support/fixture.hpp"

using namespace bench;

namespace {

using Complex = std::complex<double>;
using cf::Memory;
using cf::mpi::Box;
using cf::mpi::Decomposition;
using cf::mpi::Transposed;
using cf::mpi::WithinNode;

constexpr int rounds = 7;

double largest(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

/// The slowest rank's seconds.
double timed(const Runner& run) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  run();
  return largest(MPI_Wtime() - start);
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

double status_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  double kilobytes = NAN;
  for (std::string word; status >> word && !(word == key && status >> kilobytes);) {
  }
  return 1024 * kilobytes;
}

/// What all processes hold on the GPUs, once all ranks have come.
double gpu_bytes() {
  MPI_Barrier(MPI_COMM_WORLD);
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return largest(static_cast<double>(total - free));
}

std::string way_of(const cf::mpi::Exchange& exchange) {
  const std::string messages =
      exchange.messages == cf::mpi::Messages::device ? "device messages" : "host messages";
  if (exchange.within_node == WithinNode::messages) return messages;
  const std::string near =
      exchange.within_node == WithinNode::cuda_ipc ? "CUDA IPC" : "shared window";
  return exchange.node_ranks > 0 ? near + ", " + messages : near;
}

struct Entrant {
  std::string name;
  Box in_box, out_box;
  Memory memory;
  Runner run;
  double shares = NAN;  ///< the peak of a rank's memory, where its data lies
  std::string way{};
  std::vector<double> times{};
};

/// A rank's arrays, which all entrants use, and their race.
class Race {
 public:
  Race(Index n, int ranks)
      : n_(n),
        ranks_(ranks),
        planes_((n + ranks - 1) / ranks),
        in_(planes_ * planes_ * ranks * n),
        out_(in_.size()) {
    std::fill(in_.begin(), in_.end(), 0);
    std::fill(out_.begin(), out_.end(), 0);
  }

  /// Has CUDA load what plans of this size need, so that a plan's own memory can be told from that.
  void start_gpu() {
    const cf::mpi::Plan<Complex> plan(MPI_COMM_WORLD, {.shape = {n_, n_, n_}}, {},
                                      {.policy = cf::Policy::gpu(), .memory = Memory::device});
    device_in_ = cf::Buffer<Complex>(in_.size(), Memory::device, plan.device());
    device_out_ = cf::Buffer<Complex>(in_.size(), Memory::device, plan.device());
    plan.execute(device_in_, device_out_);
  }

  void add(std::string name, const cf::mpi::Distribution& distribution,
           const cf::Options& options) {
    std::ofstream("/proc/self/clear_refs") << "5";  // resets the peak
    const bool on_device = options.memory == Memory::device;
    const double before = on_device ? gpu_bytes() : status_bytes("VmRSS:");
    const auto plan = std::make_shared<cf::mpi::Plan<Complex>>(
        MPI_COMM_WORLD, cf::Transform{.shape = {n_, n_, n_}}, distribution, options);
    const cf::View<Complex> in = on_device ? device_in_ : in_;
    const cf::View<Complex> out = on_device ? device_out_ : out_;
    enter({std::move(name), plan->input_box(), plan->output_box(), options.memory,
           [=] { plan->execute(in, out); }});
    field_.back().way = way_of(plan->exchange());
    const auto share = static_cast<double>(plan->input_size() * sizeof(Complex));
    if (on_device) field_.back().shares = 2 + (gpu_bytes() - before) / ranks_ / share;
    if (largest(plan->backend() == cf::Backend::cpu ? 0 : 1) > 0) return;
    threads_ = std::max(threads_, plan->decision().threads);
    field_.back().shares = 2 + largest((status_bytes("VmHWM:") - before) / share);
  }

  void add_fftw([[maybe_unused]] bool transposed) {
#if CROSSFFT_HAS_FFTW_MPI
    fftw_mpi_init();
    Box in{{0, 0, 0}, {n_, n_, n_}, {n_ * n_, n_, 1}};
    Box out{{0, 0, 0}, {n_, n_, n_}, {n_, n_ * n_, 1}};
    fftw_mpi_local_size_3d_transposed(n_, n_, n_, MPI_COMM_WORLD, in.shape.data(), in.start.data(),
                                      &out.shape[1], &out.start[1]);
    fftw_plan plan = fftw_mpi_plan_dft_3d(
        n_, n_, n_, reinterpret_cast<fftw_complex*>(in_.data()),
        reinterpret_cast<fftw_complex*>(out_.data()), MPI_COMM_WORLD, FFTW_FORWARD,
        FFTW_MEASURE | (transposed ? FFTW_MPI_TRANSPOSED_OUT : 0));
    enter({transposed ? "FFTW-MPI, transposed" : "FFTW-MPI", in, transposed ? out : in,
           Memory::host, [plan] { fftw_execute(plan); }});
#endif
  }

  /// The two terms of the cost model, each by itself.
  void add_terms() {
    const cf::Options options{.policy = cf::Policy::cpu(), .threads = threads_};
    const auto rows = std::make_shared<cf::Plan<Complex>>(
        cf::Transform{.shape = {planes_, n_, n_}, .axes = {1, 2}}, options);
    const auto columns = std::make_shared<cf::Plan<Complex>>(
        cf::Transform{.shape = {n_, planes_, n_}, .axes = {0}, .in_place = true}, options);
    field_.push_back({"a rank's transforms alone", {}, {}, Memory::host, [=, this] {
                        rows->execute(in_, out_);
                        columns->execute(out_);
                      }});
    field_.push_back({"one MPI_Alltoall alone", {}, {}, Memory::host, [this] {
                        const auto count = static_cast<int>(planes_ * planes_ * n_);
                        MPI_Alltoall(in_.data(), count, MPI_C_DOUBLE_COMPLEX, out_.data(), count,
                                     MPI_C_DOUBLE_COMPLEX, MPI_COMM_WORLD);
                      }});
  }

  void run(bool prints) {
    for (int round = 0; round < rounds; ++round) {
      for (Entrant& entrant : field_) entrant.times.push_back(timed(entrant.run));
    }
    if (!prints) return;
    print_heading(std::to_string(n_) + "^3; ranks " + std::to_string(ranks_) + ", threads each " +
                      std::to_string(threads_),
                  {"Way", "Time", "Memory, in shares"});
    for (const Entrant& e : field_) {
      print_row(
          {e.name, time_text(median(e.times)), std::isnan(e.shares) ? "" : ratio_text(e.shares)});
    }
  }

 private:
  /// Checks it on an impulse at (0, 2, 3) plus one at (1, 0, 0), whose spectra are plane waves.
  void enter(Entrant e) {
    std::fill(in_.begin(), in_.end(), 0);
    std::fill(out_.begin(), out_.end(), NAN);
    for (const auto& place : {std::array{0, 2, 3}, std::array{1, 0, 0}}) {
      Index at = 0;
      bool is_held = true;
      for (int axis = 0; axis < 3; ++axis) {
        const Index index = place[axis] - e.in_box.start[axis];
        is_held = is_held && index >= 0 && index < e.in_box.shape[axis];
        at += index * e.in_box.strides[axis];
      }
      if (is_held) in_[at] = 1;
    }
    if (e.memory == Memory::device) {
      cf::copy(in_, device_in_);
      cf::copy(out_, device_out_);
    }
    e.run();
    if (e.memory == Memory::device) cf::copy(device_out_, out_);

    const Box& box = e.out_box;
    const auto wave = [&](Index steps) {
      return std::polar(
          1.0, -2 * std::numbers::pi * static_cast<double>(steps % n_) / static_cast<double>(n_));
    };
    bool is_wrong = false;
    for (Index at = 0; at < box.count(); at += 1009) {
      const Index i = at / box.shape[2] / box.shape[1];
      const Index j = at / box.shape[2] % box.shape[1];
      const Index k = at % box.shape[2];
      const Complex expected =
          wave(box.start[0] + i) + wave(2 * (box.start[1] + j) + 3 * (box.start[2] + k));
      is_wrong |= !(std::abs(out_[i * box.strides[0] + j * box.strides[1] + k] - expected) < 1e-12);
    }
    if (largest(is_wrong ? 1 : 0) > 0) throw std::runtime_error("a wrong result from " + e.name);
    field_.push_back(std::move(e));
  }

  Index n_;
  int ranks_;
  Index planes_;
  int threads_ = 0;
  cf::Buffer<Complex> in_, out_, device_in_, device_out_;
  std::vector<Entrant> field_;
};

void run(Index n, const std::function<bool(std::string_view)>& wants) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Race race(n, ranks);
  const auto both_ways = [&](const std::string& name, Decomposition how,
                             const cf::Options& options) {
    race.add(name, {how}, options);
    race.add(name + ", transposed", {how, Transposed::output}, options);
  };
  both_ways("CPU", Decomposition::slabs, {.policy = cf::Policy::cpu()});
  if (ranks >= 4) both_ways("CPU, pencils", Decomposition::pencils, {.policy = cf::Policy::cpu()});
  if (wants("gpu")) {
    both_ways("GPU, host data", Decomposition::slabs, {.policy = cf::Policy::gpu()});
    both_ways("GPU, device data", Decomposition::slabs,
              {.policy = cf::Policy::gpu(), .memory = Memory::device});
    race.add("automatic", {Decomposition::slabs}, {});
  }
  if (wants("fftw")) {
    race.add_fftw(false);
    race.add_fftw(true);
  }
  race.add_terms();
  race.run(rank == 0);
}

}  // namespace

int main(int argc, char** argv) try {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (argc < 2) throw std::runtime_error("usage: bench-mpi LENGTH [gpu] [fftw] [ways]");
  run(std::stoll(argv[1]),
      [&](std::string_view word) { return std::find(argv, argv + argc, word) != argv + argc; });
  MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
