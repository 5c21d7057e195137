#pragma once

#include <array>

#include "cli/analysis/request.hpp"
#include "cli/console.hpp"

namespace cli {

/// The part of a file that is analysed, calibrated, a block at a time. The samples of a response
/// alternate with those of its reference, which come first.
class Recording {
 public:
  /// That an envelope or a median may hold in memory.
  static constexpr std::int64_t most_held_samples = std::int64_t{1} << 26;

  explicit Recording(const AnalysisRequest& request);

  /// The next samples, `least` or more unless the signal ends first. T is double or complex.
  template <class T>
  cf::View<T> next_block(std::int64_t least = 1) {
    const std::size_t numbers = fill(least);
    return {reinterpret_cast<T*>(block_.data()), numbers * sizeof(double) / sizeof(T)};
  }

  /// All of them, for the `flag` that needs that.
  template <class T>
  cf::View<T> whole(const std::string& flag) {
    const cf::View<T> all = next_block<T>(most_held_samples + 1);
    if (!ended_) refuse_to_hold(flag);
    return all;
  }

  /// From here on its samples are those of its envelope.
  void take_envelope(const cf::Options& options);

  /// Of the file. Its notes are whole once all is read.
  SignalInfo info() const;
  const SignalInfo& reference_info() const { return sources_.front()->info; }
  double rate() const { return reference_info().rate.value_or(1); }
  /// Numbers in a sample, with those of any reference.
  std::size_t width() const { return width_; }
  bool gives_complex() const { return is_complex_; }
  /// What the envelope was taken of.
  const std::optional<cf::Band>& envelope_band() const { return envelope_band_; }

  double start_time() const { return static_cast<double>(skipped_) / rate(); }
  std::uint64_t samples() const { return samples_; }
  /// Of the file's samples so far; about their mean, unless the request keeps that.
  double rms() const;
  bool is_constant(bool reference = false) const;

 private:
  /// Of one real number of each sample. They are measured from the first, so an offset costs no
  /// digits.
  struct Moments {
    double origin = 0, sum = 0, squares = 0;
  };

  void pass_over_start();
  std::size_t read(std::span<double> numbers);
  std::size_t fill(std::int64_t least);
  void calibrate(std::span<double> numbers);
  void finish();
  [[noreturn]] void refuse_to_hold(const std::string& flag) const;
  std::string time_text(std::uint64_t samples) const;

  const AnalysisRequest& request_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::size_t width_ = 1;  // numbers in a sample of all the sources
  bool is_complex_ = false;
  std::vector<double> block_, one_source_;
  std::optional<std::vector<double>> envelope_;  // until it is given out
  std::optional<cf::Band> envelope_band_;
  std::array<Moments, 4> moments_{};
  std::uint64_t skipped_ = 0, samples_ = 0, most_samples_ = UINT64_MAX;
  bool ended_ = false;
  std::vector<std::string> notes_;
  std::optional<ProgressLine> progress_;
};

}  // namespace cli
