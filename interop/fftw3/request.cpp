#include "interop/fftw3/request.hpp"

#include <algorithm>
#include <array>

namespace crossfft::fftw3 {
namespace {

using interop::Parts;

struct KindName {
  const char* name;
  Kind kind;
};

/// In the order of FFTW's constants.
constexpr std::array<KindName, 11> kind_names{{{"r2hc", Kind::none},
                                               {"hc2r", Kind::none},
                                               {"dht", Kind::none},
                                               {"dct1", Kind::dct1},
                                               {"dct3", Kind::dct3},
                                               {"dct2", Kind::dct2},
                                               {"dct4", Kind::dct4},
                                               {"dst1", Kind::dst1},
                                               {"dst3", Kind::dst3},
                                               {"dst2", Kind::dst2},
                                               {"dst4", Kind::dst4}}};

bool is_split(Family family) { return family >= Family::split_c2c; }
bool is_r2c(Family family) { return family == Family::r2c || family == Family::split_r2c; }
bool is_c2r(Family family) { return family == Family::c2r || family == Family::split_c2r; }

interop::Element element(const Request& request, bool is_real) {
  const Parts complex = is_split(request.family) ? Parts::split : Parts::interleaved;
  return {request.is_double ? interop::Scalar::f64 : interop::Scalar::f32,
          is_real || request.family == Family::r2r ? Parts::real : complex};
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

[[noreturn]] void decline(const char* what) {
  interop::refuse(std::string("only FFTW computes ") + what, Errc::unsupported);
}

}  // namespace

Index Request::points() const {
  Index all = 1;
  for (const Axis& axis : axes) all *= axis.length;
  for (const Axis& axis : batch) all *= axis.length;
  return all;
}

interop::Element Request::in_element() const { return element(*this, is_r2c(family)); }
interop::Element Request::out_element() const { return element(*this, is_c2r(family)); }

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

Transform Request::transform() const {
  if (axes.empty()) decline("copies and transposes");
  if (!has_one_kind(kinds)) decline("different kinds along different axes");
  Transform t{.direction = is_backward ? Direction::inverse : Direction::natural,
              .norm = Norm::none,
              .in_place = in_place,
              .kind = kinds.empty() ? Kind::none : kind_names.at(kinds.front()).kind};
  if (!kinds.empty() && t.kind == Kind::none) decline("halfcomplex and Hartley transforms");
  for (const std::vector<Axis>* group : {&batch, &axes}) {
    for (const Axis& axis : *group) {
      const bool moves = axis.length > 1;
      if (moves && std::min(axis.in_stride, axis.out_stride) < 0) decline("negative strides");
      if (group == &axes) t.axes.push_back(std::ssize(t.shape));
      t.shape.push_back(axis.length);
      t.in_strides.push_back(moves ? axis.in_stride : 1);
      t.out_strides.push_back(moves ? axis.out_stride : 1);
    }
  }
  return t;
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
