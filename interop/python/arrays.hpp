#pragma once

#include "interop/python/bindings.hpp"

namespace crossfft::python {

/// The memory of a NumPy array or of a DLPack capsule, which must outlive this.
class Array {
 public:
  enum class Access { read, write };

  explicit Array(nb::handle object, Access access = Access::read);
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { PyBuffer_Release(&buffer_); }

  /// All such elements from its first to its last, gaps included.
  detail::RawView view(Element element) const {
    return {data_, static_cast<std::size_t>(bytes_ / core::bytes_of(element)), memory_};
  }
  detail::Numbers numbers(Element element) const { return {view(element), element}; }
  detail::KernelRecord kernel(Element element, const ConvolverSettings& settings) const;

  std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(data_); }
  Index bytes() const { return bytes_; }

 private:
  Py_buffer buffer_{};
  void* data_ = nullptr;
  Index bytes_ = 0;
  Memory memory_ = Memory::host;
};

}  // namespace crossfft::python
