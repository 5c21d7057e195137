#include "tests/mpi/ranks.hpp"

#include <algorithm>
#include <iostream>
#include <numeric>
#include <random>
#include <sstream>

#include "tests/support/files.hpp"

namespace testing {
namespace {

bool wants_gpu = false;

std::size_t count_of(const std::vector<Index>& shape) {
  return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies());
}

}  // namespace

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

double largest(double value) {
  if (std::isnan(value)) value = INFINITY;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

double status_bytes(const std::string& key) {
  const std::string status = contents_of("/proc/self/status");
  const std::size_t place = status.find(key);
  return place == std::string::npos ? NAN : 1024 * std::stod(status.substr(place + key.size()));
}

bool on_gpu() { return wants_gpu; }
cf::Policy policy() { return wants_gpu ? cf::Policy::gpu() : cf::Policy::cpu(); }

bool is_simulated() { return wants_gpu && cf::gpu_info(0).name == "simulated"; }

void for_each_element(const cf::mpi::Box& box, const std::vector<Index>& whole,
                      const std::function<void(Index, Index)>& visit) {
  for (Index element = 0; element < box.count(); ++element) {
    Index local = 0;
    Index global = 0;
    Index rest = element;
    Index stride = 1;
    for (std::size_t axis = whole.size(); axis-- > 0; rest /= box.shape[axis]) {
      local += rest % box.shape[axis] * box.strides[axis];
      global += (box.start[axis] + rest % box.shape[axis]) * stride;
      stride *= whole[axis];
    }
    visit(local, global);
  }
}

Array noise(std::vector<Index> shape, bool is_real, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> uniform(-1, 1);
  Values values(count_of(shape));
  for (Exact& value : values) value = {uniform(random), is_real ? 0 : uniform(random)};
  return {std::move(shape), std::move(values)};
}

Array gathered(const cf::mpi::Box& box, const Values& local, const std::vector<Index>& whole) {
  std::vector<std::array<double, 3>> sums(count_of(whole));
  for_each_element(box, whole, [&](Index at, Index global) {
    sums.at(global) = {static_cast<double>(local[at].real()), static_cast<double>(local[at].imag()),
                       1};
  });
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(3 * sums.size()), MPI_DOUBLE, MPI_SUM,
                MPI_COMM_WORLD);
  Array all{whole, {}};
  for (const auto& [re, im, holders] : sums) all.values.emplace_back(holders == 1 ? re : NAN, im);
  return all;
}

}  // namespace testing

// Rank 0 reports. A check that fails on another rank alone fails the run by its exit status.
int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  testing::wants_gpu =
      std::find(argv, argv + argc, std::string_view("--backend=gpu")) != argv + argc;
  std::ostringstream kept;
  std::streambuf* const terminal = std::cout.rdbuf();
  if (testing::own_rank() > 0) std::cout.rdbuf(kept.rdbuf());
  const int status =
      testing::run_tests(argc, argv, testing::wants_gpu ? cf::system_info().no_gpu_reason : "");
  std::cout.rdbuf(terminal);
  if (status != 0) std::cerr << kept.str();
  MPI_Finalize();
  return status;
}
