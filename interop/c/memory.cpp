// Views, buffers and copies, for C.
#include "interop/c/boundary.hpp"

using namespace crossfft;
using namespace interop;
using namespace interop::c;

struct crossfft_buffer {
  std::shared_ptr<void> data, imag;
  std::size_t count;
  crossfft_memory memory;
};

namespace {

crossfft_view view_of(const void* data, std::size_t count, crossfft_memory memory) {
  return {const_cast<void*>(data), count, memory, nullptr};
}

crossfft_status copy_view(crossfft_type type, crossfft_view from, crossfft_view to,
                          const Stream* stream) {
  return guarded([&] {
    const Element element = element_from(type);
    const detail::Operand source = operand_from(from, element);
    const detail::Operand target = operand_from(to, element);
    const bool is_split = element.parts == Parts::split && from.count > 0;
    if (is_split && (from.imag == nullptr || to.imag == nullptr)) {
      refuse("the type is split, but a view has no imag array");
    }
    detail::copy(source.re, target.re, bytes_of(element), stream);
    if (is_split) detail::copy(source.im, target.im, bytes_of(element), stream);
  });
}

}  // namespace

crossfft_view crossfft_on_host(const void* data, size_t count) {
  return view_of(data, count, CROSSFFT_HOST);
}
crossfft_view crossfft_on_pinned(const void* data, size_t count) {
  return view_of(data, count, CROSSFFT_PINNED);
}
crossfft_view crossfft_on_device(const void* data, size_t count) {
  return view_of(data, count, CROSSFFT_DEVICE);
}

crossfft_view crossfft_split(crossfft_view real, crossfft_view imag) {
  return {real.data, std::min(real.count, imag.count),
          real.memory == imag.memory ? real.memory : parts_disagree, imag.data};
}

crossfft_view crossfft_pair(crossfft_view x, crossfft_view y) { return crossfft_split(x, y); }

crossfft_status crossfft_buffer_create(crossfft_type type, size_t count, crossfft_memory memory,
                                       int device, crossfft_buffer** buffer) {
  return created(buffer, [&] {
    const Element element = element_from(type);
    const auto array = [&] {
      return detail::allocate(Count(count), bytes_of(element), memory_from(memory), device);
    };
    return crossfft_buffer{array(), element.parts == Parts::split ? array() : nullptr, count,
                           memory};
  });
}

crossfft_view crossfft_buffer_view(const crossfft_buffer* buffer) {
  if (buffer == nullptr) return {};
  return {buffer->data.get(), buffer->count, buffer->memory, buffer->imag.get()};
}

void crossfft_buffer_destroy(crossfft_buffer* buffer) { delete buffer; }

crossfft_status crossfft_copy(crossfft_type type, crossfft_view from, crossfft_view to) {
  return copy_view(type, from, to, nullptr);
}

crossfft_status crossfft_copy_on_stream(crossfft_type type, crossfft_view from, crossfft_view to,
                                        void* stream) {
  const Stream on{stream};
  return copy_view(type, from, to, &on);
}

crossfft_status crossfft_workspace_create(crossfft_workspace** workspace) {
  return created(workspace, [] { return Workspace(); });
}

void crossfft_workspace_destroy(crossfft_workspace* workspace) { delete workspace; }
