#include "interop/python/arrays.hpp"

#include <nanobind/ndarray.h>

#include "core/system/failure.hpp"

namespace crossfft::python {
namespace {

/// The capsule stays unconsumed, and so frees the tensor itself.
const nb::dlpack::dltensor& tensor_in(nb::handle capsule) {
  const void* const tensor = PyCapsule_GetPointer(capsule.ptr(), "dltensor");
  if (tensor == nullptr) throw nb::python_error();
  return *static_cast<const nb::dlpack::dltensor*>(tensor);
}

/// Bytes from the first element to the end of the last. Null `strides` are packed.
template <class Integer>
Index span_of(int rank, const Integer* shape, const Integer* strides, Index stride_bytes,
              Index element_bytes) {
  if (std::find(shape, shape + rank, 0) != shape + rank) return 0;
  Index bytes = element_bytes;
  for (int axis = 0; axis < rank; ++axis) {
    if (strides == nullptr) {
      bytes *= shape[axis];
    } else if (strides[axis] >= 0) {
      bytes += (shape[axis] - 1) * strides[axis] * stride_bytes;
    } else if (shape[axis] > 1) {
      core::refuse("the array has a negative stride on axis ", axis);
    }
  }
  return bytes;
}

}  // namespace

Array::Array(nb::handle object, Access access) {
  if (PyCapsule_CheckExact(object.ptr()) != 0) {
    const nb::dlpack::dltensor& tensor = tensor_in(object);
    const Index size = tensor.dtype.bits / 8;
    data_ = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
    bytes_ = span_of(tensor.ndim, tensor.shape, tensor.strides, size, size);
    const std::int32_t type = tensor.device.device_type;
    if (type == nb::device::cuda::value || type == nb::device::cuda_managed::value) {
      memory_ = Memory::device;
    } else if (type != nb::device::cpu::value && type != nb::device::cuda_host::value) {
      core::refuse("the array has DLPack's device type ", type, ", which is no CPU or CUDA GPU");
    }
    return;
  }
  const int flags = access == Access::write ? PyBUF_STRIDED : PyBUF_STRIDED_RO;
  if (PyObject_GetBuffer(object.ptr(), &buffer_, flags) != 0) throw nb::python_error();
  data_ = buffer_.buf;
  try {
    bytes_ = span_of(buffer_.ndim, buffer_.shape, buffer_.strides, 1, buffer_.itemsize);
  } catch (...) {
    PyBuffer_Release(&buffer_);
    throw;
  }
}

detail::KernelRecord Array::kernel(Element element, const ConvolverSettings& settings) const {
  const View<const std::byte> taps(static_cast<const std::byte*>(data_), view(element).count,
                                   memory_);
  return detail::record(taps, settings);
}

void bind_arrays(nb::module_& module) {
  module.def("bounds_of", [](nb::handle object) {
    const Array array(object);
    return std::pair(array.address(), array.address() + array.bytes());
  });
  module.def("strides_of", [](nb::handle capsule) {
    const nb::dlpack::dltensor& tensor = tensor_in(capsule);
    return tensor.strides == nullptr ? Dims() : Dims(tensor.strides, tensor.strides + tensor.ndim);
  });
}

}  // namespace crossfft::python
