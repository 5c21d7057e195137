// Comparisons with NumPy and SciPy, on the backend that CROSSFFT_POLICY names.
#include "tests/scipy/oracle.hpp"

int main(int argc, char** argv) {
  const char* const policy = std::getenv("CROSSFFT_POLICY");
  const bool lacks_gpu = policy != nullptr && policy == std::string("gpu") && cf::gpu_count() == 0;
  return testing::run_tests(argc, argv,
                            lacks_gpu ? cf::system_info().no_gpu_reason : testing::why_no_scipy());
}
