#include "tests/support/generator.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/validate.hpp"
#include "routes/gpu.hpp"

namespace testing {
namespace {

using cf::Extents;
using cf::Memory;
using cf::dispatch::RouteKind;

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  Case make() {
    choose_types();
    choose_shape();
    cf::Transform& t = c_.transform;
    t.norm = static_cast<cf::Norm>(below(4));
    if (is_real(c_.in) == is_real(c_.out) && one_in(2)) t.direction = cf::Direction::inverse;
    t.in_place = one_in(4);
    choose_layouts();
    c_.in_offset = one_in(3) ? below(8) : 0;
    c_.out_offset = one_in(3) ? below(8) : 0;
    c_.may_overwrite_input = one_in(4);
    c_.on_stream = one_in(5);
    choose_target();
    return c_;
  }

 private:
  static bool is_real(Element element) { return element.parts == Parts::real; }

  Index below(Index limit) {
    return static_cast<Index>(random_() % static_cast<std::uint64_t>(limit));
  }
  bool one_in(Index n) { return below(n) == 0; }
  template <class T>
  T pick(const std::vector<T>& options) {
    return options[below(std::ssize(options))];
  }

  std::vector<Index> in_order(Index count, bool shuffled) {
    std::vector<Index> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (Index i = count - 1; shuffled && i > 0; --i) std::swap(order[i], order[below(i + 1)]);
    return order;
  }

  void choose_types() {
    const Index type = below(4);
    const auto complex = [&] { return one_in(5) ? Parts::split : Parts::interleaved; };
    const Scalar scalar = one_in(2) ? Scalar::f32 : Scalar::f64;
    c_.in = {scalar, type == 1 || type == 3 ? Parts::real : complex()};
    c_.out = {scalar, type >= 2 ? Parts::real : complex()};
    if (scalar == Scalar::f32 && type < 2 && one_in(4)) c_.in.scalar = Scalar::i16;
    if (type == 3) c_.transform.kind = static_cast<cf::Kind>(1 + below(8));
  }

  Index length(Index most) {
    const Index style = below(8);
    if (style == 0) return 1 + below(2);
    if (style == 1) return 1 + below(most);
    if (style < 4) return std::min(1 + below(24), most);
    const Index n = style < 6 ? Index{2} << below(15)
                              : pick<Index>({22, 27, 60, 81, 100, 127, 131, 243, 262, 510, 1000,
                                             1009, 2187, 4099, 6000, 8191, 19683});
    return n <= most ? n : 1 + below(most);
  }

  void choose_shape() {
    cf::Transform& t = c_.transform;
    const Index rank = one_in(4) ? 4 + below(5) : 1 + below(3);
    t.axes = in_order(rank, one_in(2));
    t.axes.erase(t.axes.begin(), t.axes.begin() + below(rank));
    t.shape.resize(rank);
    Index room = one_in(25) ? 60000 : 3000;
    Index left = rank;
    for (const Index axis : in_order(rank, true)) {
      const Index n = length(std::max<Index>(room >> --left, 2));
      t.shape[axis] = t.kind == cf::Kind::dct1 ? std::max<Index>(n, 2) : n;
      room /= t.shape[axis];
    }
  }

  /// Nested strides with gaps, in any order; on input also broadcast and overlapping ones.
  Extents strides(const Extents& shape, bool input) {
    Extents result = shape;
    const std::vector<Index> order = in_order(std::ssize(shape), one_in(2));
    const bool gaps = !one_in(3);
    Index stride = gaps && one_in(3) ? 2 + below(2) : 1;
    for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
      result[*axis] = input && one_in(12) ? below(stride) : stride;
      stride *= shape[*axis] + (gaps && shape[*axis] > 3 && one_in(2) ? below(4) : 0);
      if (gaps && one_in(8)) stride += 1 + below(2);
    }
    return result;
  }

  void choose_layouts() {
    cf::Transform& t = c_.transform;
    Extents bins = t.shape;
    bins[t.axes.back()] = bins[t.axes.back()] / 2 + 1;
    const bool halved = is_real(c_.in) != is_real(c_.out);
    Extents in_shape = halved && !is_real(c_.in) ? bins : t.shape;
    if (one_in(5)) {
      for (const Index axis : t.axes) {
        in_shape[axis] = one_in(2) ? in_shape[axis] : 1 + below(in_shape[axis] + 2);
      }
      t.in_shape = in_shape;
    }
    if (one_in(2)) t.out_strides = strides(halved && !is_real(c_.out) ? bins : t.shape, false);
    if (one_in(2)) t.in_strides = strides(in_shape, true);
    if (t.in_place && !halved && t.in_shape.empty() && one_in(2)) t.in_strides = t.out_strides;
    for (Index& axis : t.axes) axis -= one_in(4) ? std::ssize(t.shape) : 0;
  }

  bool can_share() const {
    return cf::routes::can_share(cf::core::validate(c_.in, c_.out, c_.transform, false).problem);
  }

  void choose_target() {
    Target& target = c_.target = pick(targets());
    const RouteKind kind = target.choice.kind;
    const bool on_host = kind == RouteKind::staged || kind == RouteKind::pipelined;
    target.choice.threads = static_cast<int>(1 + below(4));
    if (target.choice.chunk_bytes > 0) target.choice.chunk_bytes = Index{1024} << below(8);
    if (on_host && one_in(2) && can_share()) {
      target.choice.kind = RouteKind::shared;
      target.choice.gpu_share = static_cast<double>(below(11)) / 10;
      return;
    }
    if (kind == RouteKind::out_of_core) {
      target.in = one_in(2) ? Memory::host : Memory::pinned;
      if (c_.transform.in_place || one_in(2)) target.out = target.in;
      return;
    }
    if (subject() == Subject::cpu || c_.transform.in_place || kind == RouteKind::resident ||
        !one_in(3)) {
      return;
    }
    Memory& side = one_in(2) ? target.in : target.out;
    const bool reachable_only = kind == RouteKind::mapped || kind == RouteKind::pipelined;
    side = reachable_only ? Memory::device
                          : pick<Memory>({Memory::host, Memory::pinned, Memory::device});
  }

  std::mt19937_64 random_;
  Case c_;
};

}  // namespace

Case random_case(std::uint64_t seed) { return Generator(seed).make(); }

}  // namespace testing
