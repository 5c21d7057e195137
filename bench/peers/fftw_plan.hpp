#pragma once

#include "backends/fftw/api.hpp"
#include "bench/support/job.hpp"

namespace bench {

/// A job's plan, by FFTW's guru interface.
template <class T>
auto plan_with_fftw(const Job& job, void* in, void* out, unsigned flags) {
  using Api = cf::fftw::Api<T>;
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
  const fftw_iodim64 batch{job.batch, in_stride, out_stride};
  const auto rank = static_cast<int>(dims.size());
  auto* const from = static_cast<typename Api::Complex*>(in);
  auto* const to = static_cast<typename Api::Complex*>(out);
  if (job.is_real(true)) return Api::plan_r2c(rank, dims.data(), 1, &batch, *from, to, flags);
  if (job.is_real(false)) return Api::plan_c2r(rank, dims.data(), 1, &batch, from, *to, flags);
  return Api::plan_c2c(rank, dims.data(), 1, &batch, from, to,
                       job.is_inverse() ? FFTW_BACKWARD : FFTW_FORWARD, flags);
}

}  // namespace bench
