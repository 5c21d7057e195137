#include "bench/peers/mkl.hpp"

#include <dlfcn.h>

#include <memory>
#include <stdexcept>

namespace bench {
namespace {

// The values of mkl_dfti.h.
enum Dfti {
  backward_scale = 5,
  number_of_transforms = 7,
  conjugate_even_storage = 10,
  placement = 11,
  input_strides = 12,
  output_strides = 13,
  input_distance = 14,
  output_distance = 15,
  thread_limit = 27,
  complex_domain = 32,
  real_domain = 33,
  complex_complex = 39,
  not_in_place = 44,
};

/// An offset, and then one for each axis.
std::vector<long> strides_of(const Job& job, bool input) {
  std::vector<long> strides(job.lengths.size() + 1, 1);
  long stride = job.elements(input) / (job.points() / job.lengths.back());
  for (std::size_t axis = job.lengths.size() - 1; axis-- > 0; stride *= job.lengths[axis]) {
    strides[axis + 1] = stride;
  }
  strides.front() = 0;
  return strides;
}

}  // namespace

Mkl::Mkl(const std::string& library) : library_(dlopen(library.c_str(), RTLD_LAZY)) {
  if (library_ == nullptr) throw std::runtime_error(dlerror());
}

Mkl::Function Mkl::find(const std::string& name) const {
  void* const address = dlsym(library_, name.c_str());
  if (address == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function>(address);
}

Runner Mkl::plan(const Job& job, int threads, const void* in, void* out) const {
  const auto check = [&](long status) {
    if (status != 0) throw std::runtime_error("MKL cannot plan " + job.name());
  };
  const bool is_real = job.is_real(true) || job.is_real(false);
  const Dfti domain = is_real ? real_domain : complex_domain;
  const std::string create =
      job.precision == Precision::f32 ? "DftiCreateDescriptor_s" : "DftiCreateDescriptor_d";
  void* made = nullptr;
  check(job.lengths.size() == 1
            ? find(create + "_1d")(&made, domain, job.lengths[0])
            : find(create + "_md")(&made, domain, job.lengths.size(), job.lengths.data()));
  const std::shared_ptr<void> plan(
      made, [free = find("DftiFreeDescriptor")](void* held) { free(&held); });

  const auto set = [&](Dfti key, auto value) { check(find("DftiSetValue")(made, key, value)); };
  set(placement, not_in_place);
  set(thread_limit, long{threads});
  if (is_real) set(conjugate_even_storage, complex_complex);
  set(input_strides, strides_of(job, true).data());
  set(output_strides, strides_of(job, false).data());
  if (job.batch > 1) {
    set(number_of_transforms, job.batch);
    set(input_distance, job.elements(true));
    set(output_distance, job.elements(false));
  }
  if (job.is_inverse()) set(backward_scale, 1 / static_cast<double>(job.points()));
  check(find("DftiCommitDescriptor")(made));
  return [=, compute = find(job.is_inverse() ? "DftiComputeBackward" : "DftiComputeForward")] {
    compute(plan.get(), in, out);
  };
}

}  // namespace bench
