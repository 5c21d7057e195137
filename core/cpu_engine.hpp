// All that the routes and the dispatcher know of a CPU's FFT code.
#pragma once

#include <crossfft/options.hpp>
#include <optional>

#include "core/fusion.hpp"

namespace crossfft::core {

/// An unscaled transform on the CPU. Threads may run one at the same time.
class CpuFft : public Interface {
 public:
  virtual void run(std::byte* in, std::byte* out) const = 0;
};

/// How threads divide a batch.
struct Teams {
  int count;    ///< that take transforms of their own
  int members;  ///< of each, who share its transforms
};

class CpuEngine : public Interface {
 public:
  virtual std::string_view name() const = 0;
  /// Of the pointers that its plans are given: a power of two up to `storage_alignment`.
  virtual Index alignment() const = 0;
  /// The seconds of one of the problem's transforms on one core, of a Xeon at about 3 GHz. Nothing
  /// if it would decline these lengths in any layout.
  virtual std::optional<double> cost(const Problem& problem) const = 0;

  // An engine makes one of these two kinds of plan.

  /// A step that is all of a problem whose transforms do not interfere: it converts, pads, repacks
  /// and scales by itself, and keeps its input. Null if the engine leaves that work to the routes.
  virtual StepPtr plan_whole(const Problem& /*problem*/, int /*threads*/) { return nullptr; }
  /// It is given native elements only, and its real inverse may destroy its input.
  virtual Planned<CpuFft> plan_fft(const Problem& /*problem*/, int /*threads*/, Effort /*effort*/) {
    return Declined{"it plans only whole problems", true};
  }

  // The rest is optional.

  virtual std::string description() const { return std::string(name()); }

  /// The threads that would really be at work on `batch` of the problem's transforms.
  virtual Teams teams(const Problem& /*problem*/, Index batch, int threads) const {
    return {static_cast<int>(std::min<Index>(batch, threads)), 1};
  }

  /// For an operation on such transforms of one axis.
  virtual std::unique_ptr<Fuser> make_fuser(const Problem& /*transforms*/, int /*threads*/) {
    return nullptr;
  }

  /// About what a plan holds, and needs while it runs.
  virtual Index memory_estimate(const Problem& /*problem*/) const { return 0; }
  /// Address space that must be free beyond that, if a failed allocation would end the process.
  virtual Index memory_margin(const Problem& /*problem*/, int /*threads*/) const { return 0; }

  /// Whether it is faster given the rows, and then the columns a cache-sized tile at a time.
  virtual bool prefers_two_passes(const Problem& /*problem*/, Effort /*effort*/) const {
    return false;
  }
  /// Whether it is faster given real rows as complex ones of half the length.
  virtual bool prefers_half_length(const Problem& /*problem*/) const { return false; }

  // These carry a profile's times over to other problems.

  /// How many times as long as the lengths that a profile times another of their size takes.
  virtual double length_weight(Index /*length*/, bool /*is_real*/, Scalar /*precision*/) const {
    return 1;
  }
  virtual double prime_weight(Index /*prime*/) const { return 1; }
  /// Of a DCT or DST, against a real transform.
  virtual double trigonometric_weight() const { return 1; }
  /// Of scaling a transform that threads have shared, against transforming its bytes in rows.
  virtual double scaling_weight() const { return 1; }
  /// Of reading or writing a side that is not contiguous rows, against gathering it into some.
  virtual double repacking_weight(const Problem& /*problem*/) const { return 1; }

  /// What measuring has found, as texts that a later process can adopt. Adopting ignores a text
  /// from another build of the engine, and returns false for a damaged one.
  virtual std::vector<std::string> wisdom() { return {}; }
  virtual bool adopt_wisdom(const std::vector<std::string>& /*texts*/) { return true; }
};

}  // namespace crossfft::core
