// Solves laplacian(u) = f in a periodic cube that is spread over MPI ranks, and compares the answer
// with the known one.
//   mpicxx -std=c++20 poisson_solver.cpp $(pkg-config --cflags --libs crossfft-mpi)
//   mpirun -n 4 ./a.out
#include <crossfft/mpi.hpp>
#include <iostream>
#include <numbers>

namespace cf = crossfft;

namespace {

constexpr int n = 48;
constexpr double step = 2 * std::numbers::pi / n;

/// Calls `visit(offset, i, j, k)` for each element of a box, with its indices in the whole array.
template <class Visit>
void for_each(const cf::mpi::Box& box, const Visit& visit) {
  std::size_t offset = 0;
  for (auto i = box.start[0]; i < box.start[0] + box.shape[0]; ++i) {
    for (auto j = box.start[1]; j < box.start[1] + box.shape[1]; ++j) {
      for (auto k = box.start[2]; k < box.start[2] + box.shape[2]; ++k) {
        visit(offset++, static_cast<double>(i), static_cast<double>(j), static_cast<double>(k));
      }
    }
  }
}

double solution(double x, double y, double z) {
  return std::exp(std::sin(x)) * std::cos(2 * y) * std::sin(3 * z);
}

double source(double x, double y, double z) {
  return (std::cos(x) * std::cos(x) - std::sin(x) - 4 - 9) * solution(x, y, z);
}

double largest_error() {
  // The spectrum is only multiplied, so it may stay where the exchange leaves it.
  const cf::mpi::Plan<double, std::complex<double>> forward(
      MPI_COMM_WORLD, {.shape = {n, n, n}}, {.transposed = cf::mpi::Transposed::output});
  const auto inverse = forward.inverse();
  std::vector<double> field(forward.input_size());
  std::vector<std::complex<double>> spectrum(forward.output_size());

  for_each(forward.input_box(), [&](std::size_t at, double i, double j, double k) {
    field[at] = source(i * step, j * step, k * step);
  });
  forward.execute(field, spectrum);
  for_each(forward.output_box(), [&](std::size_t at, double i, double j, double k) {
    const double squared =
        std::pow(std::min(i, n - i), 2) + std::pow(std::min(j, n - j), 2) + k * k;
    spectrum[at] *= squared > 0 ? -1 / squared : 0;
  });
  inverse.execute(spectrum, field);

  double error = 0;
  for_each(inverse.output_box(), [&](std::size_t at, double i, double j, double k) {
    const double off = std::abs(field[at] - solution(i * step, j * step, k * step));
    error = std::max(error, std::isnan(off) ? 1 : off);
  });
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return error;
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double error = largest_error();
  if (rank == 0) std::cout << "the solution is off by at most " << error << '\n';
  MPI_Finalize();
  return error < 1e-12 ? 0 : 1;
}
