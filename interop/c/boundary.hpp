// Carries arguments from C into C++, and failures back.
#pragma once

#include <crossfft/crossfft.h>

#include "interop/any_plan.hpp"

struct crossfft_workspace {
  crossfft::Workspace workspace;
};

struct crossfft_weights {
  crossfft::Weights weights;
};

namespace crossfft::interop::c {

/// What a plan or a stream computes, which decides the functions that accept it.
enum class Job { transform, filter, welch, cross, stft, inverse_stft, convolver, whole_signal };

/// Keeps the message of the exception in flight, and returns its status.
crossfft_status status_of_failure() noexcept;

template <class Work>
crossfft_status guarded(const Work& work) noexcept try {
  work();
  return CROSSFFT_OK;
} catch (...) {
  return status_of_failure();
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(name, " is a null pointer");
  return *pointer;
}

/// Sets `*result` to a new object that holds `make()`, or to null on failure.
template <class T, class Make>
crossfft_status created(T** result, const Make& make) {
  return guarded([&] {
    required(result, "the place for the result") = nullptr;
    *result = new T{make()};
  });
}

/// The same where the new object is an `Owner`: a `T` with all that it points to.
template <class Owner, class T, class Make>
crossfft_status created_as(T** result, const Make& make) {
  Owner* owner = nullptr;
  const crossfft_status status = created(result != nullptr ? &owner : nullptr, make);
  if (result != nullptr) *result = owner;
  return status;
}

/// The struct as this release knows it. `first_bytes` is its size in the first that had it.
template <class Struct>
Struct current(const Struct& given, std::size_t first_bytes, const std::string& name) {
  constexpr std::size_t most_bytes = 4096;  // more is an uninitialised number
  if (given.size < first_bytes || given.size % sizeof(std::size_t) != 0 ||
      given.size > most_bytes) {
    refuse(name, ".size is ", given.size, ", but must be sizeof(crossfft_", name, ")");
  }
  return core::upgraded(given, name);
}

/// The memory of a split view whose parts lie in different kinds, which is refused when it is used.
constexpr crossfft_memory parts_disagree = -1;

Element element_from(crossfft_type type);
crossfft_type type_of(Element element);
/// A type that is not split.
Element samples_from(crossfft_type type);
Memory memory_from(std::int64_t code);
detail::Operand operand_from(const crossfft_view& view, Element element);
/// Two signals, each of at least `least` elements.
detail::Operand pair_from(const crossfft_view& view, std::size_t least);
detail::RawView array_from(const crossfft_view& view);
detail::ListRecord list_from(const crossfft_list& list, const std::string& field);
Transform transform_from(const crossfft_transform* given);
Options options_from(const crossfft_options* given);
detail::MachineRecord machine_from(const crossfft_machine& given);

inline Element real_like(Element in) { return {core::precision_of(in), Parts::real}; }
inline Element complex_like(Element in) { return {core::precision_of(in), Parts::interleaved}; }
inline Element floating(Element in) { return {core::precision_of(in), in.parts}; }

/// What the C++ types rule out at compile time.
void check_types(Element in, Element out);

}  // namespace crossfft::interop::c

struct crossfft_plan {
  crossfft::interop::c::Job job;
  crossfft::interop::Element in, out;
  crossfft::interop::AnyPlan plan;
};
