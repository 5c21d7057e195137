#include "tests/support/generator.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "routes/gpu/gpu.hpp"

namespace testing {
namespace {

using cf::Extents;
using cf::Memory;
using cf::dispatch::RouteKind;

class Generator {
 public:
  Generator(std::uint64_t seed, Size size)
      : random_(seed),
        is_large_(size == Size::large),
        is_beyond_cache_(is_large_ && seed % 50 == 0) {}

  Case make() {
    is_plain_ = is_large_ && one_in(2);
    choose_types();
    is_large_ ? choose_large_shape() : choose_shape();
    if (is_beyond_cache_) choose_greatest_batch();
    cf::Transform& t = c_.transform;
    t.norm = static_cast<cf::Norm>(below(4));
    if (is_real(c_.in) == is_real(c_.out) && one_in(2)) t.direction = cf::Direction::inverse;
    t.in_place = one_in(is_plain_ ? 8 : 4);
    is_plain_ ? choose_padded_rows() : choose_layouts();
    c_.in_offset = !is_plain_ && one_in(3) ? below(8) : 0;
    c_.out_offset = !is_plain_ && one_in(3) ? below(8) : 0;
    c_.may_overwrite_input = one_in(4);
    c_.on_stream = one_in(5);
    choose_target();
    if (is_large_) scale_target();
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
    const Index type = is_large_ ? pick<Index>({0, 0, 0, 1, 1, 2, 2, 3}) : below(4);
    const auto complex = [&] {
      return !is_plain_ && one_in(5) ? Parts::split : Parts::interleaved;
    };
    const Scalar scalar = one_in(2) ? Scalar::f32 : Scalar::f64;
    c_.in = {scalar, type == 1 || type == 3 ? Parts::real : complex()};
    c_.out = {scalar, type >= 2 ? Parts::real : complex()};
    if (scalar == Scalar::f32 && type < 2 && !is_plain_ && one_in(4)) c_.in.scalar = Scalar::i16;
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

  Index large_length(Index bits) {
    const Index power = Index{1} << bits;
    const Index near = power * 3 / 4 + below(power * 3 / 4);
    const Index style = below(12);
    return std::max<Index>(style < 7 ? power : (style < 11 ? cf::next_fast_length(near) : near), 2);
  }

  /// Most are near the least size, which keeps them quick, and some have the greatest.
  Extents any_large_shape() {
    Extents shape;
    Index bits = one_in(16) ? 22 : 16 + std::min({below(7), below(7), below(7)});
    for (auto left = pick<Index>({0, 1, 1, 1, 2, 2, 3}); left > 0; --left) {
      const Index own = 1 + below(bits - left);
      shape.push_back(large_length(own));
      bits -= own;
    }
    shape.push_back(large_length(bits));
    return shape;
  }

  void choose_large_shape() {
    cf::Transform& t = c_.transform;
    // With fewer rows than threads, the threads share each transform.
    const bool has_few_rows = one_in(is_plain_ ? 2 : 8);
    do {
      t.shape =
          has_few_rows ? Extents{2 + below(7), large_length(16 + below(2))} : any_large_shape();
    } while (cf::core::product(t.shape) < 1 << 16 || cf::core::product(t.shape) > 1 << 22);
    const Index rank = std::ssize(t.shape);
    t.axes = in_order(rank, !is_plain_ && one_in(3));
    if (!is_plain_ || one_in(2)) t.axes.erase(t.axes.begin(), t.axes.begin() + below(rank));
  }

  /// Only this many of the widest elements are streamed through the cores' caches.
  void choose_greatest_batch() {
    const Index bits = 4 + below(12);
    c_.in = c_.out = {Scalar::f64, Parts::interleaved};
    c_.transform = {.shape = {Index{1} << (22 - bits), Index{1} << bits}, .axes = {1}};
  }

  /// A little, or as programs pad rows: by a vector, or by a few cache lines.
  Index padding() { return one_in(6) ? 1 + below(7) : Index{2} << below(5); }

  Extents padded(Extents shape) {
    shape.back() += padding();
    return shape;
  }

  /// The first axis is the fastest, and may have channels that are left out.
  Extents interleaved_strides(Extents shape) {
    const Index channels = std::exchange(shape.front(), 1) + below(2);
    Extents result = cf::core::packed({}, shape).strides;
    for (Index& stride : result) stride *= channels;
    result.front() = shape.size() > 1 ? 1 : 2;
    return result;
  }

  /// Nested strides with gaps, in any order; on input also broadcast and overlapping ones.
  Extents strides(const Extents& shape, bool input) {
    if (is_large_ && one_in(2)) return interleaved_strides(shape);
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

  bool is_real_axis() const { return is_real(c_.in) != is_real(c_.out); }

  Extents shape_of(Element side) const {
    Extents shape = c_.transform.shape;
    Index& last = shape[c_.transform.axes.back()];
    if (is_real_axis() && !is_real(side)) last = last / 2 + 1;
    return shape;
  }

  void choose_padded_rows() {
    cf::Transform& t = c_.transform;
    const auto with_gaps = [&](Element side) {
      return cf::core::packed(side, shape_of(side), padded(shape_of(side))).strides;
    };
    const Index style = below(5);
    if (style < 2) t.in_strides = with_gaps(c_.in);
    if (style == 2 || style == 3) t.in_shape = padded(shape_of(c_.in));
    if (one_in(4)) t.out_strides = with_gaps(c_.out);
  }

  void choose_layouts() {
    cf::Transform& t = c_.transform;
    Extents in_shape = shape_of(c_.in);
    if (one_in(5)) {
      for (const Index axis : t.axes) {
        in_shape[axis] = one_in(2) ? in_shape[axis] : 1 + below(in_shape[axis] + 2);
      }
      t.in_shape = in_shape;
    }
    if (one_in(2)) t.out_strides = strides(shape_of(c_.out), false);
    if (one_in(2)) t.in_strides = strides(in_shape, true);
    if (t.in_place && !is_real_axis() && t.in_shape.empty() && one_in(2)) {
      t.in_strides = t.out_strides;
    }
    for (Index& axis : t.axes) axis -= one_in(4) ? std::ssize(t.shape) : 0;
  }

  void choose_target() {
    Target& target = c_.target = pick(targets());
    const RouteKind kind = target.choice.kind;
    const bool on_host = kind == RouteKind::staged || kind == RouteKind::pipelined;
    target.choice.threads = static_cast<int>(1 + below(4));
    if (target.choice.chunk_bytes > 0) target.choice.chunk_bytes = Index{1024} << below(8);
    if (on_host && one_in(2) && cf::routes::can_share(c_.problem())) {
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

  /// Threads, chunks and a shortage of GPU memory, in proportion to a large problem.
  void scale_target() {
    cf::dispatch::Choice& choice = c_.target.choice;
    const cf::core::Problem p = c_.problem();
    choice.threads = static_cast<int>(one_in(2) ? Index{2} << below(6) : 2 + below(63));
    if (choice.kind == RouteKind::staged_whole && !cf::routes::can_stage_whole(p)) {
      choice = {RouteKind::staged, choice.threads, 1};
    }
    // Passes are for long transforms, and would take minutes over thousands of short ones.
    if (choice.kind == RouteKind::out_of_core && p.batch() > 64) {
      choice.kind = RouteKind::staged;
      c_.target.in = Memory::host;
      if (c_.transform.in_place) c_.target.out = Memory::host;
    }
    if (choice.chunk_bytes > 0) choice.chunk_bytes = (64 * cf::core::KiB) << below(9);
    if (subject() != Subject::cpu && one_in(choice.kind == RouteKind::out_of_core ? 2 : 4)) {
      c_.device_memory_limit = p.batch() * p.item_bytes() >> below(4);
    }
  }

  std::mt19937_64 random_;
  bool is_large_;
  bool is_beyond_cache_;
  bool is_plain_ = false;  // so that the vendor's library, and its threads, work on the arrays
  Case c_;
};

}  // namespace

Case random_case(std::uint64_t seed, Size size) { return Generator(seed, size).make(); }

}  // namespace testing
