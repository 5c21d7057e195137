#pragma once

#include <fftw3.h>

#include "bench/support/job.hpp"

namespace bench {

/// A job in the terms of FFTW's guru interface.
struct FftwAxes {
  std::vector<fftw_iodim64> dims;
  fftw_iodim64 batch;
};

inline FftwAxes fftw_axes(const Job& job) {
  std::vector<fftw_iodim64> dims(job.lengths.size());
  Index in_stride = 1;
  Index out_stride = 1;
  for (std::size_t i = dims.size(); i-- > 0;) {
    const Index n = job.lengths[i];
    const bool last = i + 1 == dims.size();
    dims[i] = {n, in_stride, out_stride};
    in_stride *= last && job.type == Type::real_inverse ? n / 2 + 1 : n;
    out_stride *= last && job.type == Type::real_forward ? n / 2 + 1 : n;
  }
  return {dims, {job.batch, in_stride, out_stride}};
}

}  // namespace bench
