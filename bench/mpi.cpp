// A cube of complex doubles over the ranks of a job, by crossfft and by FFTW-MPI.
// Usage: mpirun -n RANKS bench-mpi LENGTH [cpu] [gpu] [fftw]
#if CROSSFFT_HAS_FFTW_MPI
#include <fftw3-mpi.h>
#endif
#include <algorithm>
#include <crossfft/mpi.hpp>
#include <cstdio>
#include <fstream>
#include <numbers>

#include "bench/track.hpp"

using namespace bench;

namespace {

using Complex = std::complex<double>;
using cf::Memory;
using cf::mpi::Box;
using cf::mpi::Decomposition;
using cf::mpi::Transposed;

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

struct Entrant {
  std::string name;
  Box in_box, out_box;
  cf::Buffer<Complex> in, out;
  Runner run{};
  double shares = NAN;  ///< the peak of its host memory
  std::vector<double> times{};
};

/// An impulse at (1, 2, 3), whose spectrum is a plane wave.
void check(Entrant& e, Index n) {
  const auto for_each = [](const Box& box, Index step, const auto& visit) {
    for (Index at = 0; at < box.count(); at += step) {
      const std::array place{at / box.shape[2] / box.shape[1], at / box.shape[2] % box.shape[1],
                             at % box.shape[2]};
      visit(place[0] * box.strides[0] + place[1] * box.strides[1] + place[2],
            box.start[0] + place[0], box.start[1] + place[1], box.start[2] + place[2]);
    }
  };
  std::vector<Complex> values(std::max(e.in.size(), e.out.size()), NAN);
  const cf::View<Complex> view(values);
  cf::copy(view.subview(0, e.out.size()), e.out);
  for_each(e.in_box, 1, [&](Index at, Index i, Index j, Index k) {
    values[at] = i == 1 && j == 2 && k == 3 ? 1 : 0;
  });
  cf::copy(view.subview(0, e.in.size()), e.in);
  e.run();
  cf::copy(e.out, values);
  bool is_wrong = false;
  for_each(e.out_box, 101, [&](Index at, Index i, Index j, Index k) {
    const double turns = static_cast<double>((i + 2 * j + 3 * k) % n) / static_cast<double>(n);
    is_wrong |= !(std::abs(values[at] - std::polar(1.0, -2 * std::numbers::pi * turns)) < 1e-12);
  });
  if (largest(is_wrong ? 1 : 0) > 0) throw std::runtime_error("a wrong result from " + e.name);
}

Entrant with_crossfft(std::string name, Index n, const cf::mpi::Distribution& distribution,
                      const cf::Options& options) {
  std::ofstream("/proc/self/clear_refs") << "5";  // resets the peak
  const double before = status_bytes("VmRSS:");
  const auto plan = std::make_shared<cf::mpi::Plan<Complex>>(
      MPI_COMM_WORLD, cf::Transform{.shape = {n, n, n}}, distribution, options);
  const int device = options.memory == Memory::host ? 0 : plan->device();
  Entrant e{std::move(name), plan->input_box(), plan->output_box(),
            cf::Buffer<Complex>(plan->input_size(), options.memory, device),
            cf::Buffer<Complex>(plan->output_size(), options.memory, device)};
  e.run = [plan, in = e.in.view(), out = e.out.view()] { plan->execute(in, out); };
  if (plan->backend() == cf::Backend::cpu) {
    std::fill(e.in.begin(), e.in.end(), 0);
    e.run();
    e.shares = largest((status_bytes("VmHWM:") - before) /
                       static_cast<double>(e.in.size() * sizeof(Complex)));
  }
  return e;
}

#if CROSSFFT_HAS_FFTW_MPI
Entrant with_fftw(Index n, bool transposed) {
  Box in{{0, 0, 0}, {n, n, n}, {n * n, n, 1}};
  Box out{{0, 0, 0}, {n, n, n}, {n, n * n, 1}};
  const Index size = fftw_mpi_local_size_3d_transposed(
      n, n, n, MPI_COMM_WORLD, in.shape.data(), in.start.data(), &out.shape[1], &out.start[1]);
  Entrant e{transposed ? "FFTW-MPI, transposed" : "FFTW-MPI", in, transposed ? out : in,
            cf::Buffer<Complex>(size), cf::Buffer<Complex>(size)};
  fftw_plan plan =
      fftw_mpi_plan_dft_3d(n, n, n, reinterpret_cast<fftw_complex*>(e.in.data()),
                           reinterpret_cast<fftw_complex*>(e.out.data()), MPI_COMM_WORLD,
                           FFTW_FORWARD, FFTW_MEASURE | (transposed ? FFTW_MPI_TRANSPOSED_OUT : 0));
  e.run = [plan] { fftw_execute(plan); };
  return e;
}
#endif

/// The two terms of the cost model, measured apart: one rank's transforms, and one exchange.
std::pair<double, double> model_terms(Index n, int ranks, int threads) {
  const Index planes = (n + ranks - 1) / ranks;
  cf::Buffer<Complex> in(planes * planes * ranks * n);
  cf::Buffer<Complex> out(in.size());
  std::fill(in.begin(), in.end(), 0);
  const cf::Options options{.policy = cf::Policy::cpu(), .threads = threads};
  const cf::Plan<Complex> rows({.shape = {planes, n, n}, .axes = {1, 2}}, options);
  const cf::Plan<Complex> columns({.shape = {n, planes, n}, .axes = {0}, .in_place = true},
                                  options);
  const auto count = static_cast<int>(planes * planes * n);
  std::vector<double> transforms;
  std::vector<double> exchanges;
  for (int round = 0; round < rounds; ++round) {
    transforms.push_back(timed([&] {
      rows.execute(in, out);
      columns.execute(out);
    }));
    exchanges.push_back(timed([&] {
      MPI_Alltoall(in.data(), count, MPI_C_DOUBLE_COMPLEX, out.data(), count, MPI_C_DOUBLE_COMPLEX,
                   MPI_COMM_WORLD);
    }));
  }
  return {median(transforms), median(exchanges)};
}

void run(Index n, const std::function<bool(std::string_view)>& wants) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const cf::mpi::Distribution transposed{.transposed = Transposed::output};
  const cf::Options cpu{.policy = cf::Policy::cpu()};
  std::vector<Entrant> field;
  if (wants("cpu")) {
    field.push_back(with_crossfft("CPU", n, {}, cpu));
    field.push_back(with_crossfft("CPU, transposed", n, transposed, cpu));
  }
  if (wants("cpu") && ranks >= 4) {
    field.push_back(with_crossfft("CPU, pencils", n, {Decomposition::pencils}, cpu));
    field.push_back(with_crossfft("CPU, pencils, transposed", n,
                                  {Decomposition::pencils, Transposed::output}, cpu));
  }
  for (const Memory memory : {Memory::host, Memory::device}) {
    if (!wants("gpu")) break;
    const std::string name = std::string("GPU, data on the ") + to_string(memory);
    const cf::Options gpu{.policy = cf::Policy::gpu(), .memory = memory};
    field.push_back(with_crossfft(name, n, {}, gpu));
    field.push_back(with_crossfft(name + ", transposed", n, transposed, gpu));
  }
#if CROSSFFT_HAS_FFTW_MPI
  if (wants("fftw")) {
    fftw_mpi_init();
    field.push_back(with_fftw(n, false));
    field.push_back(with_fftw(n, true));
  }
#endif

  for (Entrant& entrant : field) check(entrant, n);
  for (int round = 0; round < rounds; ++round) {
    for (Entrant& entrant : field) entrant.times.push_back(timed(entrant.run));
  }
  const int threads =
      cf::mpi::Plan<Complex>(MPI_COMM_WORLD, {.shape = {n, n, n}, .in_place = true}, {}, cpu)
          .decision()
          .threads;
  const auto [transforms, exchange] = model_terms(n, ranks, threads);
  if (rank > 0) return;
  print_heading(std::to_string(n) + "^3 on " + std::to_string(ranks) + " ranks of " +
                    std::to_string(threads) + " threads",
                {"Way", "Time", "Memory, in shares"});
  for (const Entrant& e : field) {
    print_row(
        {e.name, time_text(median(e.times)), std::isnan(e.shares) ? "" : ratio_text(e.shares)});
  }
  print_row({"a rank's transforms alone", time_text(transforms), ""});
  print_row({"one MPI_Alltoall alone", time_text(exchange), ""});
}

}  // namespace

int main(int argc, char** argv) try {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (argc < 3) throw std::runtime_error("usage: bench-mpi LENGTH [cpu] [gpu] [fftw]");
  run(std::stoll(argv[1]),
      [&](std::string_view word) { return std::find(argv, argv + argc, word) != argv + argc; });
  MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
