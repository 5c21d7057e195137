#include "plan/operands.hpp"

#include "core/problem/overlap.hpp"
#include "core/system/failure.hpp"

namespace crossfft::plan {
namespace {

using core::Index;
using core::refuse;
using detail::Operand;
using detail::RawView;

/// Why a side needs as many elements as it does.
std::string need_of(const core::Description& d, bool input) {
  const core::Side& side = input ? d.in : d.out;
  const core::Problem& p = d.work.transforms;
  const char* const verb = input ? " reads " : " writes ";
  if (p.has_half_spectrum() && side.element.parts != core::Parts::real && side.shape.size() == 1 &&
      side.size == p.shape.back() / 2 + 1) {
    return core::text("a real transform of ", p.shape.back(), " points", verb, side.size,
                      " (n/2 + 1)");
  }
  if (side.size > side.layout().span()) {
    return core::text("in place, shape ", side.shape, " needs ", side.size,
                      ": real rows are padded to 2 * (n/2 + 1)");
  }
  return core::text("shape ", side.shape, " with strides ", side.strides, verb, side.size);
}

void check_apart(const core::Side& a, const void* a_data, const core::Side& b, const void* b_data,
                 const char* what, const char* advice) {
  const auto distance = static_cast<Index>(reinterpret_cast<std::uintptr_t>(b_data) -
                                           reinterpret_cast<std::uintptr_t>(a_data));
  if (distance >= a.size * core::bytes_of(a.element) ||
      distance <= -b.size * core::bytes_of(b.element)) {
    return;
  }
  const core::Overlap found = overlap(a.layout(), b.layout(), distance);
  if (found == core::Overlap::yes) refuse(what, " overlap; ", advice);
  if (found == core::Overlap::unknown) {
    core::fail(Errc::unsupported, "cannot prove that ", what, " share no element; ", advice);
  }
}

}  // namespace

OperandCheck::Needs::Needs(const core::Side& side)
    : split(side.element.parts == core::Parts::split || side.is_pair),
      count(side.size),
      bytes(side.size * core::bytes_of(side.element)),
      misalignment(core::bytes_of(side.element.scalar) - 1) {}

OperandCheck::OperandCheck(const core::Description& description)
    : description_(description),
      in_place_(description.transform.in_place),
      in_(description.in),
      out_(description.out) {}

void OperandCheck::examine(const RawView& view, bool input, const char* name) const {
  const Needs& needs = input ? in_ : out_;
  if (!is_memory(view.memory)) refuse(name, " names no kind of Memory");
  if (view.count < needs.count) {
    refuse(name, " holds ", view.count, " elements, but ", need_of(description_, input));
  }
  if (needs.count == 0) return;
  if (view.data == nullptr) refuse(name, " is a null pointer");
  if (!core::is_aligned(view.data, static_cast<Index>(needs.misalignment) + 1)) {
    refuse(name, " starts at an address that is not a multiple of ", needs.misalignment + 1,
           ", the size of its numbers");
  }
}

void OperandCheck::examine(const Operand& in, const Operand& out) const {
  const bool is_pair = description_.in.is_pair;
  examine(in.re, true, is_pair ? "x" : (in_.split ? "input's real part" : "input"));
  if (in_.split) examine(in.im, true, is_pair ? "y" : "input's imaginary part");
  examine(out.re, false, out_.split ? "output's real part" : "output");
  if (out_.split) examine(out.im, false, "output's imaginary part");
  if (is_pair && in.re.memory != in.im.memory) {
    refuse("x and y lie in different kinds of memory; give both in one");
  }
  if ((in_.split && in.re.memory != in.im.memory) ||
      (out_.split && out.re.memory != out.im.memory)) {
    refuse(
        "the real and imaginary parts of a split array lie in different kinds of memory; give both "
        "in one");
  }
  if (out_.count > 0) examine_placement(in, out);
}

void OperandCheck::examine_placement(const Operand& in, const Operand& out) const {
  const core::Description& d = description_;
  if (out_.split) {
    check_apart(d.out, out.re.data, d.out, out.im.data, "the output's real and imaginary parts",
                "give each its own array");
  }
  if (in_place_) {
    if (in.re.data != out.re.data || (in_.split && out_.split && in.im.data != out.im.data)) {
      refuse("in_place is set, but input and output start at different addresses");
    }
    if (in.re.memory != out.re.memory) {
      refuse("in_place is set, but input and output claim different kinds of memory");
    }
    return;
  }
  for (const RawView* from : {&in.re, &in.im}) {
    for (const RawView* to : {&out.re, &out.im}) {
      if (from->data == nullptr || to->data == nullptr) continue;
      check_apart(d.in, from->data, d.out, to->data, "input and output",
                  d.transform.shape.empty() ? "use separate arrays"
                                            : "use separate arrays, or set in_place");
    }
  }
}

}  // namespace crossfft::plan
