// Transforms of an array that is spread over the ranks of an MPI communicator.
#pragma once

#include <mpi.h>

#include <crossfft/crossfft.hpp>
#include <memory>
#include <optional>
#include <string>

namespace crossfft::mpi {

/// Slabs split the first axis, and pencils the first two. In two dimensions both are rows.
enum class Decomposition { automatic, slabs, pencils };

/// A transposed side has its first axis whole and the next split in its place, which halves the
/// exchanges. The axes keep their order. Of a real transform, only the bins can be transposed.
enum class Transposed { none, output, input };

/// The part of an array that one rank holds. It may be empty.
struct Box {
  Extents start{};  ///< the index of its first element in the whole array
  Extents shape{};  ///< its extents
  /// In elements. By default row-major and packed, but real rows in place are padded.
  Extents strides{};

  std::int64_t count() const {
    std::int64_t elements = 1;
    for (const std::int64_t extent : shape) elements *= extent;
    return elements;
  }
};

/// How the ranks of one node exchange data: by reading each other's GPU memory, by reading a shared
/// window of host memory, or as ranks on different nodes do.
enum class WithinNode { automatic, cuda_ipc, shared_memory, messages };

/// Where the messages that MPI carries lie. `device` needs an MPI that knows CUDA.
enum class Messages { automatic, device, host };

/// The way in which data goes from rank to rank. A plan throws if it cannot have one that is named.
struct Exchange {
  WithinNode within_node = WithinNode::automatic;
  Messages messages = Messages::automatic;
  Count node_ranks = 0;  ///< the most ranks that count as one node; 0: all that share memory
};

/// How the array is spread.
struct Distribution {
  Decomposition decomposition = Decomposition::automatic;
  Transposed transposed = Transposed::none;
  Extents grid{};                   ///< ranks along the first and second axes; empty: chosen
  Count chunk_bytes = 0;            ///< bytes that a rank exchanges at a time; 0: chosen
  std::optional<Box> input_box{};   ///< this rank's part of the input; default: chosen
  std::optional<Box> output_box{};  ///< this rank's part of the output; default: chosen
  Exchange exchange{};
};

}  // namespace crossfft::mpi

namespace crossfft::detail {

struct BoxRecord {
  std::int64_t is_given = 0;
  ListRecord start, shape, strides;
};

inline BoxRecord record(const std::optional<mpi::Box>& box) {
  if (!box) return {};
  return {1, record(box->start), record(box->shape), record(box->strides)};
}

struct DistributionRecord {
  std::size_t size = 0;
  std::int64_t decomposition = 0, transposed = 0;
  ListRecord grid;
  std::int64_t chunk_bytes = 0;
  BoxRecord input_box, output_box;
  std::int64_t within_node = 0, messages = 0, node_ranks = 0;
};

inline DistributionRecord record(const mpi::Distribution& d) {
  return {sizeof(DistributionRecord),
          code(d.decomposition),
          code(d.transposed),
          record(d.grid),
          d.chunk_bytes,
          record(d.input_box),
          record(d.output_box),
          code(d.exchange.within_node),
          code(d.exchange.messages),
          d.exchange.node_ranks};
}

class DistributedState;

/// A distributed plan without its types.
class CROSSFFT_API DistributedHandle {
 public:
  DistributedHandle() = default;
  DistributedHandle(MPI_Comm ranks, Element in, Element out, const TransformRecord& transform,
                    const DistributionRecord& distribution, const OptionsRecord& options);
  DistributedHandle(DistributedHandle&&) noexcept = default;
  DistributedHandle& operator=(DistributedHandle&&) noexcept = default;

  /// False once moved from or if default-constructed; every other member then throws.
  explicit operator bool() const noexcept { return state_ != nullptr; }

  /// The part of the array that this rank holds, or that `rank` does.
  mpi::Box input_box() const { return *box(true, own_rank()); }
  mpi::Box output_box() const { return *box(false, own_rank()); }
  mpi::Box input_box(Count rank) const { return *box(true, rank); }
  mpi::Box output_box(Count rank) const { return *box(false, rank); }

  std::size_t input_size() const;   ///< Elements that this rank's input must hold.
  std::size_t output_size() const;  ///< Elements that this rank's output must hold.

  /// Ranks along the first and second axes, on a side whose boxes the plan chooses.
  const Extents& grid() const;
  /// The GPU on which this rank's device data must lie. This may load the driver.
  int device() const;

  /// How the ranks exchange data that is in `Options::memory`, and why.
  mpi::Exchange exchange() const { return *settled_exchange(); }
  const std::string& exchange_reason() const;

  std::size_t step_count() const;  ///< How many local transforms this rank runs in turn.
  /// Where one of those steps runs and why, for data in `Options::memory`.
  const Decision& decision(Count step = 0) const;
  Backend backend() const;  ///< Where this rank's steps run: `both` if they differ.

 protected:
  void run(const RawView& in, const RawView& out) const;
  void run_in_place(const RawView& data, std::size_t element_bytes) const;
  DistributedHandle inverted() const;

 private:
  DistributedState& state() const;
  int own_rank() const;
  std::shared_ptr<const mpi::Box> box(bool input, std::int64_t rank) const;
  std::shared_ptr<const mpi::Exchange> settled_exchange() const;

  std::shared_ptr<DistributedState> state_;
};

}  // namespace crossfft::detail

namespace crossfft::mpi {

/// A transform of a 2-D or 3-D array, or of a batch of them. Making, executing, inverting and
/// destroying one are collective, and a failure on any rank is thrown on all.
template <class In, class Out = In>
class Plan : public detail::DistributedHandle {
  template <class T>
  static constexpr bool is_native = detail::Real<T> || detail::Complex<T>;
  static_assert(detail::Transformable<In, Out> && is_native<In> && is_native<Out>,
                "a distributed Plan's sides are T or std::complex<T> with one T, float or double");

 public:
  Plan() = default;

  /// The transform's `shape` is the whole array's. Only boxes and `options` may differ between
  /// ranks.
  Plan(MPI_Comm ranks, const Transform& transform, const Distribution& distribution = {},
       const Options& options = {})
      : DistributedHandle(ranks, detail::element_of<In>, detail::element_of<Out>,
                          detail::record(transform), detail::record(distribution),
                          detail::record(options)) {}

  /// Each rank passes its own boxes, in any kind of memory.
  void execute(View<const In> in, View<Out> out) const { run(detail::raw(in), detail::raw(out)); }

  /// For in-place plans: one array, seen as either side's type.
  void execute(View<In> data) const { run_in_place(detail::raw(data), sizeof(In)); }
  template <detail::OtherThan<In> = Out>
  void execute(View<Out> data) const {
    run_in_place(detail::raw(data), sizeof(Out));
  }

  /// The plan that undoes this one: its input is spread as this one's output.
  Plan<Out, In> inverse() const { return Plan<Out, In>(inverted()); }

 private:
  template <class, class>
  friend class Plan;

  explicit Plan(DistributedHandle handle) : DistributedHandle(std::move(handle)) {}
};

}  // namespace crossfft::mpi
