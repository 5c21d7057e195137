// Carries arguments from C into C++, and failures back.
#pragma once

#include <crossfft/crossfft.h>

#include "interop/any_plan.hpp"

struct crossfft_workspace {
  crossfft::Workspace workspace;
};

namespace crossfft::interop::c {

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

/// The memory of a split view whose parts lie in different kinds, which is refused when it is used.
constexpr crossfft_memory parts_disagree = -1;

Element element_from(crossfft_type type);
Memory memory_from(std::int64_t code);
detail::Operand operand_from(const crossfft_view& view, Element element);
Transform transform_from(const crossfft_transform* given);
Options options_from(const crossfft_options* given);
detail::MachineRecord machine_from(const crossfft_machine& given);

/// What the C++ types rule out at compile time.
void check_types(Element in, Element out);

}  // namespace crossfft::interop::c
