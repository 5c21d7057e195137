// How CUDA's errors are worded. This needs no GPU.
#include "backends/cuda/status.hpp"

#include "tests/support/check.hpp"

TEST_CASE("an error that ends CUDA for the process says so" * doctest::test_suite("once")) {
  for (const int status : {214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911}) {
    testing::check_error(cf::Errc::backend_failure, "the device is lost",
                         [&] { cf::cuda::report(static_cast<cudaError_t>(status), "work"); });
  }
  CHECK_THROWS_WITH(cf::cuda::report(cudaErrorInvalidValue, "work"),
                    "crossfft: work failed: invalid argument");
}
