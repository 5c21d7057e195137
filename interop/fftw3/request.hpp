// What a program asked of FFTW's planner, and the same in crossfft's terms.
#pragma once

#include <crossfft/crossfft.h>
#include <string>
#include <vector>

#include "core/problem/element.hpp"

namespace crossfft::fftw3 {

using core::Index;

/// Each has an execute function of its own.
enum class Family { c2c, r2c, c2r, r2r, split_c2c, split_r2c, split_c2r };

/// The imaginary parts are null unless that side is split.
struct Arrays {
  void* in = nullptr;
  void* out = nullptr;
  void* in_imag = nullptr;
  void* out_imag = nullptr;
};

struct Axis {
  Index length, in_stride, out_stride;

  friend bool operator==(const Axis&, const Axis&) = default;
};

/// In the terms of the guru interface.
struct Request {
  Family family = Family::c2c;
  bool is_double = true;
  bool is_backward = false;
  bool in_place = false;
  std::vector<Axis> axes{}, batch{};
  std::vector<int> kinds{};
  unsigned flags = 0;
  int threads = 1;

  friend bool operator==(const Request&, const Request&) = default;

  /// Of one transform, and of all.
  Index length() const;
  Index points() const;
  /// Of either side; a real transform's bins are as large as its signal.
  Index bytes() const;

  crossfft_type in_type() const;
  crossfft_type out_type() const;
  int kind() const;

  /// Such as "r2c f32 1024x1024, batch 8, in place".
  std::string name() const;

  /// What crossfft cannot express; null if it can.
  const char* why_only_fftw() const;
};

/// One side in the advanced interface.
struct Embedding {
  const int* extents;
  int stride, distance;
};

/// Sets the request's axes from the advanced interface's arguments.
void set_axes(Request& request, int rank, const int* n, int howmany, Embedding in, Embedding out);

/// The same from the guru interface's.
template <class Dim>
void set_axes(Request& request, int rank, const Dim* dims, int batch_rank, const Dim* batch) {
  for (int i = 0; i < rank; ++i) request.axes.push_back({dims[i].n, dims[i].is, dims[i].os});
  for (int i = 0; i < batch_rank; ++i) {
    if (batch[i].n != 1) request.batch.push_back({batch[i].n, batch[i].is, batch[i].os});
  }
}

}  // namespace crossfft::fftw3
