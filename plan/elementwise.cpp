// Filling, multiplying and shifting views, each by the processor whose memory it writes.
#include <crossfft/bins.hpp>
#include <crossfft/buffer.hpp>
#include <crossfft/elementwise.hpp>
#include <cstring>

#include "core/kernels/host_kernels.hpp"
#include "core/kernels/remap.hpp"
#include "core/problem/records.hpp"
#include "core/problem/validate.hpp"
#include "dispatch/backends.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft {
namespace {

using core::Data;
using core::Dims;
using core::Index;
using core::refuse;
using detail::Numbers;

/// A caller's array, checked.
struct Bytes {
  Bytes(const Numbers& numbers, const char* called)
      : Bytes(numbers.view, core::bytes_of(numbers.element), called) {}
  Bytes(const detail::RawView& view, Index element_bytes, const char* called)
      : name(called),
        data(static_cast<std::byte*>(const_cast<void*>(view.data))),
        size(core::checked_count({Count(view.count)}, called) * element_bytes),
        memory(core::enumerator(detail::code(view.memory), Memory::device, "memory")) {
    if (size > 0 && data == nullptr) refuse(name, " is a null pointer");
  }

  bool on_device() const { return memory == Memory::device; }
  bool overlaps(const Bytes& other) const {
    const std::less<> before;
    return before(data, other.data + other.size) && before(other.data, data + size);
  }

  const char* name;
  std::byte* data;
  Index size;
  Memory memory;
};

/// The CPU, or the GPU that holds an array, with the place of some work on the caller's stream.
class Processor {
 public:
  Processor(const Bytes& target, const Stream* stream)
      : queue_(static_cast<core::QueueId>(stream != nullptr ? stream->handle : nullptr)),
        waits_(stream == nullptr) {
    if (!target.on_device()) {
      if (stream != nullptr) wait_for_queue();
      return;
    }
    const auto holder = dispatch::platform().holder_of(target.data);
    device_ = &dispatch::require_device(
        holder ? *holder : dispatch::platform().owner_of(queue_).value_or(0),
        "work on device memory needs a GPU");
    scope_.emplace(*device_);
    check(target);
  }

  /// Where it can read `source`: in a copy if that lies elsewhere, or is about to be overwritten.
  Data reach(const Bytes& source, bool is_overwritten) {
    const bool is_near =
        source.on_device()
            ? device_ != nullptr &&
                  dispatch::platform().holder_of(source.data).value_or(device_->index()) ==
                      device_->index()
            : device_ == nullptr;
    if (is_near && !is_overwritten) {
      if (device_ != nullptr) check(source);
      return {source.data};
    }
    if (device_ != nullptr) wait_for_queue();
    waits_ = true;
    const Memory memory = device_ != nullptr ? Memory::device : Memory::host;
    copy_ = detail::allocate(source.size, 1, memory, device_ != nullptr ? device_->index() : 0);
    const auto count = static_cast<std::size_t>(source.size);
    detail::copy({source.data, count, source.memory}, {copy_.get(), count, memory}, 1, nullptr);
    return {static_cast<std::byte*>(copy_.get())};
  }

  struct Job {
    core::Kernel kernel;
    Data from, to;
  };

  void run(const std::vector<Job>& jobs) const {
    const auto start = [&] {
      for (const auto& [kernel, from, to] : jobs) {
        device_ != nullptr ? device_->launch(kernel, from, to, queue_)
                           : run_on_host(kernel, from, to);
      }
    };
    if (device_ == nullptr || !waits_) return start();
    run_and_wait(*device_, queue_, start);
  }

 private:
  void check(const Bytes& array) const {
    routes::check_memory(*device_, array.data, array.size, Memory::device, array.name);
  }

  void wait_for_queue() const {
    const auto owner = dispatch::platform().owner_of(queue_);
    if (!owner) return;
    core::Device& device = dispatch::platform().device(*owner);
    const core::DeviceScope scope(device);
    if (device.capture_id(queue_) != 0) {
      core::fail(Errc::unsupported,
                 "a graph can capture this only for separate arrays in device memory");
    }
    device.synchronize(queue_);
  }

  core::QueueId queue_;
  bool waits_;
  core::Device* device_ = nullptr;
  std::optional<core::DeviceScope> scope_;
  std::shared_ptr<void> copy_;
};

bool is_real(const Numbers& numbers) { return numbers.element.parts == core::Parts::real; }

void apply_constant(const Numbers& values, bool multiplies, double re, double im,
                    const Stream* stream) {
  const Bytes target(values, "the array");
  if (target.size == 0) return;
  const core::Constant kernel{
      values.element.scalar, is_real(values), multiplies, Count(values.view.count), re, im};
  Processor(target, stream).run({{kernel, {target.data}, {target.data}}});
}

/// How far each axis of a packed array is rotated.
Dims turns_of(std::size_t count, const Extents& shape, const Extents& axes, bool inverse) {
  const Index described = shape.empty() ? 0 : core::checked_count(shape, "shape");
  if (shape.empty() || static_cast<std::size_t>(described) != count) {
    refuse("the array holds ", count, " elements, but shape ", shape, " describes ", described);
  }
  Dims turns(shape.size());
  for (const Index axis : core::resolve_axes(axes, shape.size())) {
    turns[axis] = (shape[axis] + (inverse ? 1 : 0)) / 2;
  }
  return turns;
}

/// Copies a block whose axes from `axis` on are each rotated by their `turns`.
void rotate(const std::byte* from, std::byte* to, const Dims& shape, const Dims& turns,
            std::size_t axis, Index bytes) {
  const Index step = bytes / shape[axis];
  if (axis + 1 == shape.size()) {
    const Index wrapped = turns[axis] * step;
    std::memcpy(to + wrapped, from, bytes - wrapped);
    std::memcpy(to, from + bytes - wrapped, wrapped);
    return;
  }
  for (Index i = 0; i < shape[axis]; ++i) {
    rotate(from + i * step, to + (i + turns[axis]) % shape[axis] * step, shape, turns, axis + 1,
           step);
  }
}

/// The same for a GPU: a copy for each quadrant.
void add_quadrants(Data from, Data to, core::Layout block, const Dims& turns, std::size_t axis,
                   std::vector<Processor::Job>& jobs) {
  if (block.count() == 0) return;
  if (axis == block.rank()) return jobs.push_back({make_remap(block, block), from, to});
  const Index step = block.strides[axis] * core::bytes_of(block.element);
  const Index kept = block.extents[axis] - turns[axis];
  block.extents[axis] = kept;
  add_quadrants(from, to + turns[axis] * step, block, turns, axis + 1, jobs);
  block.extents[axis] = turns[axis];
  add_quadrants(from + kept * step, to, block, turns, axis + 1, jobs);
}

}  // namespace

void detail::fill(const Numbers& values, double re, double im, const Stream* stream) {
  apply_constant(values, false, re, im, stream);
}

void detail::scale(const Numbers& values, double re, double im, const Stream* stream) {
  apply_constant(values, true, re, im, stream);
}

void detail::multiply(const Numbers& values, const Numbers& factors, const Stream* stream) {
  const Bytes target(values, "the array");
  const Bytes source(factors, "the array of factors");
  const Index count = Count(values.view.count);
  const Index length = Count(factors.view.count);
  if (count == 0) return;
  if (length == 0 || count % length != 0) {
    refuse("the array holds ", count, " elements, which is no multiple of the ", length,
           " factors");
  }
  Processor processor(target, stream);
  const bool is_square = source.data == target.data && source.size == target.size;
  const Data reached = processor.reach(source, !is_square && source.overlaps(target));
  const core::Multiply kernel{values.element.scalar, count / length,  length, reached.re,
                              is_real(values),       is_real(factors)};
  processor.run({{kernel, {target.data}, {target.data}}});
}

void detail::shift(const RawView& from, void* to, std::size_t element_bytes, const Extents& shape,
                   const Extents& axes, bool inverse) {
  const Dims turns = turns_of(from.count, shape, axes, inverse);
  if (from.count == 0) return;
  const Bytes source(from, Count(element_bytes), "the array");
  Processor processor(Bytes({to, from.count}, Count(element_bytes), "the result"), nullptr);
  rotate(processor.reach(source, false).re, static_cast<std::byte*>(to), shape, turns, 0,
         source.size);
}

void detail::shift(const Numbers& from, const Numbers& to, const Extents& shape,
                   const Extents& axes, bool inverse, const Stream* stream) {
  const Dims turns = turns_of(from.view.count, shape, axes, inverse);
  if (shape.size() > core::max_rank) {
    refuse("shape ", shape, " has rank ", shape.size(), ", but must have at most ", core::max_rank,
           " axes");
  }
  if (to.view.count < from.view.count) {
    refuse("the destination holds ", to.view.count, " elements, but the source has ",
           from.view.count);
  }
  const Bytes source(from, "the source");
  Bytes target(to, "the destination");
  target.size = source.size;
  if (source.size == 0) return;
  Processor processor(target, stream);
  const Data reached = processor.reach(source, source.overlaps(target));
  if (!target.on_device()) return rotate(reached.re, target.data, shape, turns, 0, source.size);
  std::vector<Processor::Job> jobs;
  add_quadrants(reached, {target.data}, core::packed(from.element, shape), turns, 0, jobs);
  processor.run(jobs);
}

}  // namespace crossfft
