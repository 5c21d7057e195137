// Work that has a batch of transforms at its heart, such as a spectrum or a filter. It says how it
// comes apart into tiles and what steps compute one; the routes move the tiles and run the steps.
#pragma once

#include <functional>
#include <optional>

#include "core/problem/tiling.hpp"
#include "core/table.hpp"

namespace crossfft::core {

/// Which of a step's arrays start where a backend's transforms can use them as they lie.
struct Aligned {
  bool in = true;
  bool out = true;

  friend bool operator==(Aligned, Aligned) = default;
};

/// Makes steps for the CPU or for a device. It holds their tables, so it must outlive them.
class StepFactory : public Interface {
 public:
  virtual bool is_device() const = 0;
  virtual StepPtr kernel(const Kernel& kernel) = 0;
  virtual StepPtr copy(const Layout& from, const Layout& to) = 0;
  virtual StepPtr zero(Index bytes) = 0;
  virtual StepPtr transform(const Problem& problem, Aligned aligned) = 0;
  /// Null unless the backend does the work around such transforms of one axis along with them.
  virtual Fuser* fuser(const Problem& /*transforms*/) { return nullptr; }
  /// Where kernels can read it. It must last as long as the factory.
  virtual const std::byte* table(const Table& table) = 0;
};

/// Work cut up. Many tiles share a shape.
struct Tiles {
  struct Shape {
    Layout in, out;
    /// Makes the step for wherever the tile's arrays lie by then.
    std::function<StepPtr(const Layout& in, const Layout& out)> make;
  };

  std::vector<Shape> shapes;
  Index count = 0;
  std::function<Tiling::Tile(Index)> at;
  Index row_length = 1;
  /// Tiles of a row that add to the same sums must run in order. On the CPU they come in runs of
  /// this many. On a device they are a multiple of `Room::accumulators` apart.
  Index run_length = 1;
};

class Operation : public Interface {
 public:
  struct Cut {
    Index bytes;       ///< about what a tile's transforms hold
    Index most_bytes;  ///< but never more than this, or one transform
    Index run_bytes;   ///< where channels interleave, of adjacent memory
    Aligned aligned;
    Index fused_bytes = 0;  ///< if not 0, replaces the first two where one kernel does all
  };

  /// The first adds to an array of sums, and the second turns that into the result.
  struct Stages {
    Computation summing, finishing;
    bool starts_as_zero = true;  ///< if not, the first writes every sum just once
  };

  /// Where those sums are kept.
  struct Room {
    Index accumulators;  ///< tiles that may run at once
    Index bytes;         ///< for more sums than the fewest
    bool on_device;
    bool is_fused = false;  ///< a tile's step keeps as many sums of its own as it needs
  };

  virtual const char* name() const = 0;

  /// Transforms for each one of the batch.
  virtual int transforms() const { return 1; }

  /// Whether a `Fuser` can do all of it, given transforms that suit one.
  virtual bool is_fusible() const { return false; }

  /// The leading axes that its arrays and its transforms share, and along which it can be cut into
  /// smaller computations of the same operation.
  virtual std::size_t batch_rank(const Computation& work) const = 0;

  /// Only for an operation that sums over its tiles.
  virtual std::optional<Stages> stages(const Computation& /*work*/, const Room& /*room*/) const {
    return std::nullopt;
  }

  virtual Tiles cut(const Computation& work, const Cut& cut, StepFactory& factory) const = 0;
};

inline std::size_t batch_rank(const Computation& work) {
  return work.operation ? work.operation->batch_rank(work) : work.transforms.batch_rank;
}

/// The parts into which those axes cut it.
inline Index batch_parts(const Computation& work) {
  return product(std::span(work.transforms.shape).first(batch_rank(work)));
}

}  // namespace crossfft::core
