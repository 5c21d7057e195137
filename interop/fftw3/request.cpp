#include "interop/fftw3/request.hpp"

#include <algorithm>
#include <array>

namespace crossfft::fftw3 {
namespace {

struct KindName {
  const char* name;
  int kind;
};

/// In the order of FFTW's constants.
constexpr std::array<KindName, 11> kind_names{{{"r2hc", 0},
                                               {"hc2r", 0},
                                               {"dht", 0},
                                               {"dct1", CROSSFFT_DCT1},
                                               {"dct3", CROSSFFT_DCT3},
                                               {"dct2", CROSSFFT_DCT2},
                                               {"dct4", CROSSFFT_DCT4},
                                               {"dst1", CROSSFFT_DST1},
                                               {"dst3", CROSSFFT_DST3},
                                               {"dst2", CROSSFFT_DST2},
                                               {"dst4", CROSSFFT_DST4}}};

bool is_split(Family family) { return family >= Family::split_c2c; }
bool is_r2c(Family family) { return family == Family::r2c || family == Family::split_r2c; }
bool is_c2r(Family family) { return family == Family::c2r || family == Family::split_c2r; }

crossfft_type type_of(const Request& request, bool is_real) {
  const bool f64 = request.is_double;
  if (is_real || request.family == Family::r2r) return f64 ? CROSSFFT_REAL_F64 : CROSSFFT_REAL_F32;
  if (is_split(request.family)) return f64 ? CROSSFFT_SPLIT_F64 : CROSSFFT_SPLIT_F32;
  return f64 ? CROSSFFT_COMPLEX_F64 : CROSSFFT_COMPLEX_F32;
}

Index product_of(const std::vector<Axis>& axes) {
  Index all = 1;
  for (const Axis& axis : axes) all *= axis.length;
  return all;
}

bool steps_back(const std::vector<Axis>& axes) {
  return std::any_of(axes.begin(), axes.end(), [](const Axis& axis) {
    return axis.length > 1 && std::min(axis.in_stride, axis.out_stride) < 0;
  });
}

bool has_one_kind(const std::vector<int>& kinds) {
  return std::adjacent_find(kinds.begin(), kinds.end(), std::not_equal_to()) == kinds.end();
}

std::string lengths_of(const std::vector<Axis>& axes) {
  std::string text;
  for (const Axis& axis : axes) {
    text.append(text.empty() ? "" : "x").append(std::to_string(axis.length));
  }
  return text;
}

}  // namespace

Index Request::length() const { return product_of(axes); }
Index Request::points() const { return length() * product_of(batch); }

Index Request::bytes() const {
  const bool is_complex = family == Family::c2c || family == Family::split_c2c;
  return points() * (is_double ? 8 : 4) * (is_complex ? 2 : 1);
}

crossfft_type Request::in_type() const { return type_of(*this, is_r2c(family)); }
crossfft_type Request::out_type() const { return type_of(*this, is_c2r(family)); }
int Request::kind() const { return kinds.empty() ? 0 : kind_names.at(kinds.front()).kind; }

std::string Request::name() const {
  std::string text;
  for (const int kind : kinds) {
    text.append(text.empty() ? "" : "/").append(kind_names.at(kind).name);
    if (has_one_kind(kinds)) break;
  }
  if (family != Family::r2r) text = is_r2c(family) ? "r2c" : (is_c2r(family) ? "c2r" : "c2c");
  text.append(text.empty() ? "r2r" : "").append(is_double ? " f64 " : " f32 ");
  text += axes.empty() ? "copy" : lengths_of(axes);
  if (!batch.empty()) text.append(", batch ").append(lengths_of(batch));
  if (is_backward) text += ", backward";
  if (is_split(family)) text += ", split";
  if (in_place) text += ", in place";
  return text;
}

const char* Request::why_only_fftw() const {
  if (axes.empty()) return "only FFTW computes copies and transposes";
  if (!has_one_kind(kinds)) return "only FFTW computes different kinds along different axes";
  if (!kinds.empty() && kind() == 0) return "only FFTW computes halfcomplex and Hartley transforms";
  if (steps_back(axes) || steps_back(batch)) return "only FFTW computes with negative strides";
  return nullptr;
}

void set_axes(Request& request, int rank, const int* n, int howmany, Embedding in, Embedding out) {
  // Without extents a side is packed, but for the padding of real rows in place.
  const auto extent = [&](const Embedding& side, bool is_bins, int axis) -> Index {
    if (side.extents != nullptr) return side.extents[axis];
    if (axis < rank - 1 || !(is_r2c(request.family) || is_c2r(request.family))) return n[axis];
    const Index bins = n[axis] / 2 + 1;
    return is_bins ? bins : (request.in_place ? 2 * bins : n[axis]);
  };
  request.axes.resize(rank);
  Axis next{0, in.stride, out.stride};
  for (int axis = rank - 1; axis >= 0; --axis) {
    request.axes[axis] = {n[axis], next.in_stride, next.out_stride};
    if (axis == 0) break;
    next.in_stride *= extent(in, is_c2r(request.family), axis);
    next.out_stride *= extent(out, is_r2c(request.family), axis);
  }
  if (howmany != 1) request.batch = {{howmany, in.distance, out.distance}};
}

}  // namespace crossfft::fftw3
