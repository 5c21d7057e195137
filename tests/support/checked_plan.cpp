#include "tests/support/checked_plan.hpp"

#include <cstring>
#include <limits>
#include <random>

#include "core/problem/validate.hpp"
#include "core/system/failure.hpp"
#include "tests/support/offsets.hpp"

namespace testing {
namespace {

using cf::core::bytes_of;
using cf::core::text;
using Bytes = std::vector<std::byte>;

constexpr Index guard_bytes = 256;

std::string name_of(Element element) {
  const char* const scalar = element.scalar == Scalar::f32
                                 ? "float"
                                 : (element.scalar == Scalar::f64 ? "double" : "int16");
  if (element.parts == Parts::real) return scalar;
  return text(element.parts == Parts::split ? "Split<" : "complex<", scalar, ">");
}

/// Where one side's numbers lie in a block of bytes.
struct GuardedArray {
  Element element;
  std::vector<Index> elements;
  Index start, plane_bytes;

  /// Calls `visit(a number of the element's type, index, part, place in the block)`.
  template <class Visit>
  void for_each_number(Visit visit) const {
    const Index bytes = bytes_of(element);
    const Index second = element.parts == Parts::split ? plane_bytes : bytes_of(element.scalar);
    const auto each = [&](auto number) {
      for (std::size_t i = 0; i < elements.size(); ++i) {
        visit(number, i, 0, start + elements[i] * bytes);
        if (element.parts != Parts::real) visit(number, i, 1, start + elements[i] * bytes + second);
      }
    };
    if (element.scalar == Scalar::f32) return each(float{});
    if (element.scalar == Scalar::f64) return each(double{});
    each(std::int16_t{});
  }

  void write(Bytes& block, const Values& values) const {
    for_each_number([&]<class T>(T number, std::size_t i, int part, Index place) {
      number = static_cast<T>(part == 0 ? values.at(i).real() : values.at(i).imag());
      std::memcpy(&block.at(place), &number, sizeof(T));
    });
  }

  Values read(const Bytes& block) const {
    Values values(elements.size());
    for_each_number([&]<class T>(T number, std::size_t i, int part, Index place) {
      std::memcpy(&number, &block.at(place), sizeof(T));
      part == 0 ? values[i].real(number) : values[i].imag(number);
    });
    return values;
  }

  /// Takes the bytes of this side's elements from `changed`.
  void allow(Bytes& expected, const Bytes& changed) const {
    for_each_number([&]<class T>(T /*number*/, std::size_t /*index*/, int /*part*/, Index place) {
      std::memcpy(&expected.at(place), &changed.at(place), sizeof(T));
    });
  }

  cf::detail::Operand operand(cf::Buffer<std::byte>& block, std::size_t count) const {
    const cf::detail::RawView re{block.data() + start, count, block.memory()};
    if (element.parts != Parts::split) return {re};
    return {re, {block.data() + start + plane_bytes, count, block.memory()}};
  }
};

/// NaN in either precision, in a pattern that arithmetic does not produce.
Bytes poison(Index size) {
  Bytes block(size, std::byte{0xff});
  for (Index i = 0; i < size; i += 4) block[i] = static_cast<std::byte>(i / 4 % 251);
  return block;
}

bool same(const Bytes& a, const Bytes& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

cf::core::Problem Case::problem() const {
  return cf::core::validate(in, out, transform, false).work.transforms;
}

cf::Options Case::options() const {
  cf::Options chosen = target.options();
  // A route for mixed memory is prepared on first use, and suits no single kind.
  if (target.in != target.out && target.out == cf::Memory::host) {
    chosen.memory = cf::Memory::host;
  }
  if (policy) chosen.policy = *policy;
  chosen.may_overwrite_input = may_overwrite_input;
  chosen.effort = effort;
  chosen.device_memory_limit = device_memory_limit;
  return chosen;
}

std::string Case::text() const {
  const cf::Transform& t = transform;
  return cf::core::text(
      "Plan<", name_of(in), ", ", name_of(out), "> shape ", t.shape, " axes ", t.axes,
      " direction ", static_cast<int>(t.direction), " norm ", static_cast<int>(t.norm),
      " in_strides ", t.in_strides, " out_strides ", t.out_strides, t.in_place ? " in_place" : "",
      " kind ", static_cast<int>(t.kind), " in_shape ", t.in_shape, " offsets ", in_offset, " ",
      out_offset, may_overwrite_input ? " may_overwrite_input" : "",
      on_stream ? " on a stream" : "", " limit ", device_memory_limit, " ", target.name());
}

double Case::epsilon() const {
  return out.scalar == Scalar::f32 ? std::numeric_limits<float>::epsilon()
                                   : std::numeric_limits<double>::epsilon();
}

CheckedPlan::CheckedPlan(const Case& c)
    : PlanHandle(c.in, c.out, cf::detail::record(c.transform), cf::detail::record(c.options())),
      case_(c) {}

Array CheckedPlan::compute(const Values& input) const {
  const Case& c = case_;
  const bool in_place = c.transform.in_place;
  if (c.asserts_route) {
    CHECK(decision().route == name_of(c.target.choice.kind));
    CHECK(backend() == backend_of(c.target.choice.kind));
  }

  const Index data_bytes = std::max(static_cast<Index>(input_size()) * bytes_of(c.in),
                                    static_cast<Index>(output_size()) * bytes_of(c.out));
  const Index plane_bytes = cf::core::round_up(data_bytes, guard_bytes) + 2 * guard_bytes;
  const GuardedArray to{c.out, offsets_of(output_shape(), output_strides()),
                        guard_bytes + c.out_offset * bytes_of(c.out.scalar), plane_bytes};
  const GuardedArray from{c.in, offsets_of(input_shape(), input_strides()),
                          in_place ? to.start : guard_bytes + c.in_offset * bytes_of(c.in.scalar),
                          plane_bytes};

  Bytes out_before =
      poison(plane_bytes * (c.in.parts == Parts::split || c.out.parts == Parts::split ? 2 : 1));
  Bytes in_before = out_before;
  from.write(in_before, input);
  auto source = placed(in_before, c.target.in);
  auto target = placed(in_place ? Bytes{} : out_before, c.target.out);
  const auto in = from.operand(source, input_size());
  const auto out = to.operand(in_place ? source : target, output_size());
  if (c.on_stream) {
    const TestStream stream;
    const cf::Stream handle = stream.get();
    run(in, out, &handle);
    stream.wait();
  } else {
    run(in, out, nullptr);
  }

  const Bytes in_after = fetched(source);
  const Bytes out_after = in_place ? in_after : fetched(target);
  if (in_place || c.may_overwrite_input) from.allow(in_before, in_after);
  to.allow(in_place ? in_before : out_before, out_after);
  const bool kept_input_and_gaps = same(in_after, in_before);
  const bool kept_output_gaps = in_place || same(out_after, out_before);
  CHECK(kept_input_and_gaps);
  CHECK(kept_output_gaps);
  return {output_shape(), to.read(out_after)};
}

// Flattened, or the linker would take the tests' unoptimised copy of the generator.
[[gnu::flatten]] Values CheckedPlan::noise(std::uint64_t seed) const {
  // Drawn by place, so that elements which share one agree. Every type holds the values exactly.
  const long double unit = case_.in.scalar == Scalar::i16 ? 1 : 0x1p-15L;
  std::mt19937_64 random(seed);
  Values by_place(input_size());
  for (Exact& value : by_place) {
    value.real(unit * static_cast<std::int16_t>(random()));
    if (case_.in.parts != Parts::real) value.imag(unit * static_cast<std::int16_t>(random()));
  }
  Values values;
  values.reserve(by_place.size());
  for (const Index place : offsets_of(input_shape(), input_strides())) {
    values.push_back(by_place[place]);
  }
  return values;
}

double CheckedPlan::verify(std::uint64_t seed) const {
  const std::string description = case_.text();
  INFO(description);
  const Values input = noise(seed);
  const Array expected =
      reference(case_.transform, case_.in.parts == Parts::real, case_.out.parts == Parts::real,
                {input_shape(), input}, case_.digits());
  const double error = worst_error(case_.transform, compute(input), expected);
  CHECK(error <= error_bound(case_.transform, case_.epsilon()));
  return error;
}

void CheckedPlan::expect(const Values& input, const Values& expected, double tolerance) const {
  const std::string description = case_.text();
  INFO(description);
  const Array found = compute(input);
  REQUIRE(found.values.size() == expected.size());
  const double bound = std::max(tolerance, error_bound(case_.transform, case_.epsilon()));
  CHECK(worst_error(case_.transform, found, {found.shape, expected}) <= bound);
}

void everywhere(const std::function<void(Element, Element, const Target&)>& test) {
  on_every_target([&](const Target& target) {
    for (const Scalar scalar : {Scalar::f32, Scalar::f64}) {
      test({scalar, Parts::real}, {scalar, Parts::interleaved}, target);
    }
  });
}

}  // namespace testing
