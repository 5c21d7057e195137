// A cube of complex doubles over the ranks of a job, against one rank with all cores, or FFTW-MPI.
// Usage: mpirun --bind-to none -n RANKS bench-mpi LENGTH [WORD...]
//   cpu       transforms on the CPU
//   gpu       on the GPU, with the data there
//   staged    on the GPU, with the data on the host
//   fftw      adds FFTW-MPI
//   layouts   adds pencils and bricks
//   ways      adds the other ways to exchange, with the ranks counted as several nodes
//   chunks    adds other sizes of chunks
#include <cuda_runtime_api.h>
#if CROSSFFT_HAS_FFTW_MPI
#include <fftw3-mpi.h>
#endif
#include <algorithm>
#include <crossfft/mpi.hpp>
#include <cstdio>
#include <fstream>
#include <numbers>
#include <thread>

#include "bench/support/fixture.hpp"

using namespace bench;

namespace {

using Complex = std::complex<double>;
using cf::Memory;
using cf::mpi::Box;
using cf::mpi::Decomposition;
using cf::mpi::Messages;
using cf::mpi::Transposed;
using cf::mpi::WithinNode;

constexpr int rounds = 7;

double largest(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

/// The slowest rank's seconds. Ranks that have nothing to run sleep, and so leave their cores free.
double timed(const Runner& run) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  if (run) run();
  const double seconds = MPI_Wtime() - start;
  MPI_Request all_done = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &all_done);
  for (int done = 0; done == 0; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    MPI_Test(&all_done, &done, MPI_STATUS_IGNORE);
  }
  return largest(seconds);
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

/// What all the processes on this rank's GPU hold there.
double gpu_bytes() {
  MPI_Barrier(MPI_COMM_WORLD);
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return largest(static_cast<double>(total - free));
}

std::string way_of(const cf::mpi::Exchange& way) {
  std::string messages = way.messages == Messages::device ? "device messages" : "host messages";
  if (way.within_node == WithinNode::messages) return messages;
  const std::string near = way.within_node == WithinNode::cuda_ipc ? "CUDA IPC" : "shared window";
  return way.node_ranks > 0 ? near + " and " + messages : near;
}

struct Entrant {
  std::string name;
  Box in_box, out_box;
  Runner run;
  std::string way{};
  double shares = NAN;  ///< the peak of a rank's memory, where its data lies
  std::vector<double> times{};
};

/// A rank's arrays, which all entrants use, and their race. The first entrant is one rank alone.
class Race {
 public:
  Race(Index n, cf::Options options) : n_(n), options_(std::move(options)) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    planes_ = (n + ranks_ - 1) / ranks_;
    const Index count = planes_ * planes_ * ranks_ * n * (rank_ == 0 ? ranks_ : 1);
    in_ = cf::Buffer<Complex>(count);
    out_ = cf::Buffer<Complex>(count);
    if (on_device()) {
      // This also has CUDA load its kernels, which would otherwise count as a plan's memory.
      const cf::mpi::Plan<Complex> plan(MPI_COMM_WORLD, cube(), {}, options_);
      cudaSetDevice(plan.device());
      device_in_ = cf::Buffer<Complex>(count, Memory::device, plan.device());
      device_out_ = cf::Buffer<Complex>(count, Memory::device, plan.device());
      plan.execute(device_in_, device_out_);
    }
    const Box whole{{0, 0, 0}, {rank_ == 0 ? n : 0, n, n}, {n * n, n, 1}};
    enter({"one rank", whole, whole,
           rank_ == 0 ? runner(cf::Plan<Complex>(cube(), options_)) : Runner()});
  }

  int ranks() const { return ranks_; }

  /// This rank's in a grid of about as many along each axis.
  Box brick() const {
    std::array<int, 3> counts{};
    MPI_Dims_create(ranks_, 3, counts.data());
    Box box;
    int rest = rank_;
    for (const int count : counts) {
      const int place = std::exchange(rest, rest / count) % count;
      box.start.push_back(n_ * place / count);
      box.shape.push_back(n_ * (place + 1) / count - box.start.back());
    }
    return box;
  }

  void add(std::string name, const cf::mpi::Distribution& distribution) {
    std::ofstream("/proc/self/clear_refs") << "5";  // resets the peak
    const double before = on_device() ? gpu_bytes() : status_bytes("VmRSS:");
    cf::mpi::Plan<Complex> plan(MPI_COMM_WORLD, cube(), distribution, options_);
    Entrant entrant{
        std::move(name), plan.input_box(), plan.output_box(), {}, way_of(plan.exchange())};
    const auto share = static_cast<double>(plan.input_size() * sizeof(Complex));
    entrant.run = runner(std::move(plan));
    enter(std::move(entrant));
    const double added = on_device() ? (gpu_bytes() - before) * cf::gpu_count() / ranks_
                                     : status_bytes("VmHWM:") - before;
    field_.back().shares = 2 + largest(added / share);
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
           [plan] { fftw_execute(plan); }});
#endif
  }

  /// The first term of the cost model.
  void add_transforms_alone() {
    cf::Options own = options_;
    own.policy = own.policy.for_worker(rank_);
    own.threads = std::max(cf::cpu_count() / ranks_, 1);
    const Runner rows =
        runner(cf::Plan<Complex>({.shape = {planes_, n_, n_}, .axes = {1, 2}}, own));
    const auto columns = std::make_shared<cf::Plan<Complex>>(
        cf::Transform{.shape = {n_, planes_, n_}, .axes = {0}, .in_place = true}, own);
    field_.push_back({"the ranks' transforms alone", {}, {}, [=, this] {
                        rows();
                        columns->execute(on_device() ? device_out_ : out_);
                      }});
  }

  void run(const std::string& title) {
    for (int round = 0; round < rounds; ++round) {
      for (Entrant& entrant : field_) entrant.times.push_back(timed(entrant.run));
    }
    if (rank_ != 0) return;
    print_heading(std::to_string(n_) + "^3 on " + std::to_string(ranks_) + " ranks, " + title,
                  {"Layout", "Way", "Time", "Against one rank", "Memory, in shares"});
    for (const Entrant& e : field_) {
      print_row({e.name, e.way, time_text(median(e.times)),
                 ratio_text(median(e.times) / median(field_.front().times)),
                 std::isnan(e.shares) ? "" : ratio_text(e.shares)});
    }
  }

 private:
  bool on_device() const { return options_.memory == Memory::device; }
  cf::Transform cube() const { return {.shape = {n_, n_, n_}}; }

  template <class Plan>
  Runner runner(Plan plan) {
    return [this, held = std::make_shared<Plan>(std::move(plan))] {
      held->execute(on_device() ? device_in_ : in_, on_device() ? device_out_ : out_);
    };
  }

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
    if (on_device()) {
      cf::copy(in_, device_in_);
      cf::copy(out_, device_out_);
    }
    timed(e.run);
    if (on_device()) cf::copy(device_out_, out_);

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
  cf::Options options_;
  int rank_ = 0, ranks_ = 0;
  Index planes_ = 0;
  cf::Buffer<Complex> in_, out_, device_in_, device_out_;
  std::vector<Entrant> field_;
};

using Wants = std::function<bool(std::string_view)>;

void run(Index n, const std::string& title, const cf::Options& options, const Wants& wants) {
  Race race(n, options);
  const auto add_transposed = [&](const std::string& name, cf::mpi::Distribution distribution) {
    distribution.transposed = Transposed::output;
    race.add("transposed " + name, distribution);
  };
  add_transposed("slabs", {Decomposition::slabs});
  race.add("slabs", {Decomposition::slabs});
  if (wants("layouts") && race.ranks() >= 4) {
    add_transposed("pencils", {Decomposition::pencils});
    race.add("pencils", {Decomposition::pencils});
    race.add("bricks", {.input_box = race.brick(), .output_box = race.brick()});
  }
  if (wants("ways")) {
    if (race.ranks() >= 4) {
      add_transposed("slabs, 2 nodes", {.exchange = {.node_ranks = race.ranks() / 2}});
    }
    add_transposed("slabs, a node each", {.exchange = {.node_ranks = 1}});
    if (options.memory == Memory::device) {
      add_transposed("slabs", {.exchange = {WithinNode::shared_memory}});
    }
  }
  for (int mebibytes = 1; wants("chunks") && mebibytes <= 256; mebibytes *= 2) {
    add_transposed("slabs, chunks of " + std::to_string(mebibytes) + " MiB",
                   {.chunk_bytes = mebibytes << 20});
  }
  if (wants("fftw") && options.memory == Memory::host) {
    race.add_fftw(true);
    race.add_fftw(false);
  }
  race.add_transforms_alone();
  race.run(title);
}

}  // namespace

int main(int argc, char** argv) try {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (argc < 3) throw std::runtime_error("usage: bench-mpi LENGTH cpu|gpu|staged [WORD...]");
  const Index n = std::stoll(argv[1]);
  const Wants wants = [&](std::string_view word) {
    return std::find(argv, argv + argc, word) != argv + argc;
  };
  if (wants("cpu")) run(n, "on the CPU", {.policy = cf::Policy::cpu()}, wants);
  if (wants("gpu")) {
    run(n, "on the GPU", {.policy = cf::Policy::gpu(), .memory = Memory::device}, wants);
  }
  if (wants("staged")) run(n, "on the GPU, with host data", {.policy = cf::Policy::gpu()}, wants);
  MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
