// Distributed transforms against FFTW's.
#include "tests/mpi/ranks.hpp"

#if CROSSFFT_HAS_FFTW_MPI
#include <fftw3-mpi.h>
#endif

using namespace testing;

TEST_CASE("complex and real transforms agree with FFTW-MPI's") {
#if CROSSFFT_HAS_FFTW_MPI
  fftw_mpi_init();
  for (const std::vector<Index>& shape : {std::vector<Index>{13, 10, 12}, {2, 9, 7}, {21, 34}}) {
    for (const bool is_real : {false, true}) {
      const Array input = noise(shape, is_real, 7);
      const auto rank = static_cast<int>(shape.size());
      std::vector<Index> bins = shape;
      if (is_real) bins.back() = bins.back() / 2 + 1;

      cf::mpi::Box theirs{cf::Extents(std::vector<Index>(rank)), bins,
                          cf::Extents(std::vector<Index>(rank, 1))};
      std::vector<c128> data(1 + fftw_mpi_local_size(rank, bins.data(), MPI_COMM_WORLD,
                                                     theirs.shape.data(), theirs.start.data()));
      for (int axis = rank - 1; axis > 0; --axis) {
        theirs.strides[axis - 1] = theirs.strides[axis] * bins[axis];
      }
      auto* const complex = reinterpret_cast<fftw_complex*>(data.data());
      auto* const reals = reinterpret_cast<double*>(data.data());
      fftw_plan peer = is_real ? fftw_mpi_plan_dft_r2c(rank, shape.data(), reals, complex,
                                                       MPI_COMM_WORLD, FFTW_ESTIMATE)
                               : fftw_mpi_plan_dft(rank, shape.data(), complex, complex,
                                                   MPI_COMM_WORLD, FFTW_FORWARD, FFTW_ESTIMATE);
      const auto fill = [&](const cf::mpi::Box& box, c128* array) {
        for_each_element(box, shape, [&](Index at, Index global) {
          const c128 value(input.values[global]);
          if (is_real) reinterpret_cast<double*>(array)[at] = value.real();
          if (!is_real) array[at] = value;
        });
      };
      cf::mpi::Box samples = theirs;
      samples.shape.back() = shape.back();
      for (int axis = 0; is_real && axis < rank - 1; ++axis) samples.strides[axis] *= 2;
      fill(samples, data.data());
      fftw_execute(peer);
      fftw_destroy_plan(peer);
      const Array expected = gathered(theirs, {data.begin(), data.end()}, bins);

      const cf::Transform transform{.shape = shape, .in_place = true};
      const auto compare = [&](const auto& plan) {
        std::vector<c128> own(plan.output_size());
        fill(plan.input_box(), own.data());
        plan.execute(cf::View<c128>(own));
        const Array found = gathered(plan.output_box(), {own.begin(), own.end()}, bins);
        CHECK(worst_error(transform, found, expected) <= 2 * error_bound(transform, 0x1p-52));
      };
      const cf::Options options{.policy = policy()};
      if (is_real) compare(cf::mpi::Plan<double, c128>(MPI_COMM_WORLD, transform, {}, options));
      if (!is_real) compare(cf::mpi::Plan<c128>(MPI_COMM_WORLD, transform, {}, options));
    }
  }
#else
  skip("FFTW-MPI is not installed");
#endif
}

TEST_CASE("a program keeps FFTW-MPI's own arrays: padded slabs in, and swapped axes out") {
#if CROSSFFT_HAS_FFTW_MPI
  fftw_mpi_init();
  for (const std::vector<Index>& shape : {std::vector<Index>{13, 10, 12}, {2, 5, 7}, {21, 34}}) {
    const auto rank = static_cast<int>(shape.size());
    std::vector<Index> bins = shape;
    bins.back() = bins.back() / 2 + 1;
    cf::mpi::Box in{cf::Extents(std::vector<Index>(rank)), shape};
    cf::mpi::Box out{in.start, bins};
    const auto room = static_cast<std::size_t>(
        1 + fftw_mpi_local_size_many_transposed(
                rank, bins.data(), 1, FFTW_MPI_DEFAULT_BLOCK, FFTW_MPI_DEFAULT_BLOCK,
                MPI_COMM_WORLD, in.shape.data(), in.start.data(), &out.shape[1], &out.start[1]));
    const Index row = 2 * bins.back();
    in.strides = rank == 2 ? cf::Extents{row, 1} : cf::Extents{shape[1] * row, row, 1};
    out.strides =
        rank == 2 ? cf::Extents{1, shape[0]} : cf::Extents{bins[2], shape[0] * bins[2], 1};

    std::vector<c128> theirs(room);
    auto* const reals = reinterpret_cast<double*>(theirs.data());
    fftw_plan peer =
        fftw_mpi_plan_dft_r2c(rank, shape.data(), reals, reinterpret_cast<fftw_complex*>(reals),
                              MPI_COMM_WORLD, FFTW_ESTIMATE | FFTW_MPI_TRANSPOSED_OUT);
    const Array input = noise(shape, true, 9);
    for_each_element(in, shape, [&](Index at, Index global) {
      reals[at] = static_cast<double>(input.values[global].real());
    });
    std::vector<c128> ours = theirs;
    fftw_execute(peer);
    fftw_destroy_plan(peer);

    const cf::Transform transform{.shape = shape, .in_place = true};
    const cf::mpi::Plan<double, c128> plan(
        MPI_COMM_WORLD, transform, {.input_box = in, .output_box = out}, {.policy = policy()});
    plan.execute(cf::View<c128>(ours));
    CHECK(worst_error(transform, gathered(out, {ours.begin(), ours.end()}, bins),
                      gathered(out, {theirs.begin(), theirs.end()}, bins)) <=
          2 * error_bound(transform, 0x1p-52));
  }
#else
  skip("FFTW-MPI is not installed");
#endif
}
