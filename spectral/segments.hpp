// How a signal is cut into windowed segments.
#pragma once

#include <crossfft/stft.hpp>
#include <crossfft/welch.hpp>

#include "spectral/framing.hpp"

namespace crossfft::spectral {

struct WindowShape {
  std::int64_t code = Window::hann;
  double beta = 0;
  std::vector<double> custom;
};

WindowShape read_window(const detail::WindowRecord& record);

/// The periodic window, as `scipy.signal.get_window` gives it.
std::vector<double> window_values(const WindowShape& shape, Index length);

/// A caller's settings, checked.
struct Segments {
  /// For a signal of `samples`, which is one segment if it is shorter.
  Segments shrunk_to(Index samples) const;

  Index hop() const { return length - overlap.value_or(length / 2); }
  Index points() const { return std::max(fft_length, length); }
  Index bins(Element signal) const {
    return signal.parts == Parts::real ? points() / 2 + 1 : points();
  }
  core::Mirrored mirrored(Element signal) const {
    return {signal.parts == Parts::real && scaling != Scaling::none ? (points() + 1) / 2 : 0};
  }

  /// Samples that stand before the signal, and after it.
  Index margin() const { return edges == Edges::none ? 0 : length / 2; }
  Index reflected() const { return edges == Edges::reflect ? margin() : 0; }
  /// Segments in a signal of `samples`.
  Index count(Index samples) const;
  /// The same, where there must be one.
  Index count_some(Index samples) const;

  std::vector<double> window() const { return window_values(shape, length); }
  /// What `window` multiplies a bin's magnitude by, and the scaling takes out.
  double gain(const std::vector<double>& window) const;

  /// The window times `scale`, with a weight for each scalar of the transform's points.
  core::TablePtr window_table(const std::vector<double>& window, double scale,
                              Element signal) const;

  Segmentation segmentation(Element signal, Index segments) const;

  double sample_rate;
  Index length;
  std::optional<Index> overlap;  ///< below 0 if there are gaps between them
  Index fft_length;
  WindowShape shape;
  Detrend detrend;
  Scaling scaling;
  Edges edges;
  Output output;
  Average average;
  bool are_whole;  ///< no zeros fill a last one
  double decibel_floor;
};

void check_sample_rate(double rate);
Segments read_segments(const detail::SegmentsRecord& given);

/// An operation that begins by transforming windowed segments.
class SegmentingOperation : public FramedOperation {
 public:
  const Segments& segments() const { return segments_; }
  bool is_fusible() const override { return segments_.detrend != Detrend::linear; }

 protected:
  SegmentingOperation(Segments segments, const Framing& framing, core::TablePtr window)
      : FramedOperation(framing, std::move(window)), segments_(std::move(segments)) {}

  /// The step that transforms a tile's segments, and writes what `then` makes of their bins.
  StepPtr spectra(const Tile& tile, const core::Spectra::Then& then, core::StepFactory& factory,
                  const std::byte* window) const;

 private:
  Segments segments_;
};

/// The transforms of that many segments in each channel.
Problem segment_transforms(const Segments& segments, Element signal, bool inverse, Index channels,
                           Index count);

}  // namespace crossfft::spectral
