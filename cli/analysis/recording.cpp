#include "cli/analysis/recording.hpp"

#include <algorithm>
#include <cmath>

#include "cli/analysis/sources.hpp"
#include "cli/usage_error.hpp"

namespace cli {
namespace {

constexpr std::size_t usual_numbers = 1 << 20;

std::uint64_t nearest_count(double samples) {
  return static_cast<std::uint64_t>(std::min(std::round(samples), 1e18));
}

/// Fills `numbers`, unless the source ends first.
std::size_t read_fully(Source& source, std::span<double> numbers) {
  std::size_t count = 0;
  for (std::size_t more = 1; more > 0 && count < numbers.size(); count += more) {
    more = source.read(numbers.subspan(count));
  }
  return count;
}

}  // namespace

Recording::Recording(const AnalysisRequest& request)
    : request_(request), sources_(open_sources(request)) {
  width_ = sources_.size() * (reference_info().is_complex ? 2 : 1);
  is_complex_ = reference_info().is_complex || request.is_iq;
  progress_.emplace();
  if (request.duration) most_samples_ = nearest_count(*request.duration * rate());
  if (most_samples_ < 2) {
    throw UsageError(text("--duration is ", number_text(request.duration.value_or(0)),
                          ", but must hold 2 samples, which take ", time_text(2)));
  }
  pass_over_start();
}

void Recording::pass_over_start() {
  const std::uint64_t wanted = nearest_count(request_.start * rate());
  for (std::size_t more = 1; more > 0 && skipped_ < wanted; skipped_ += more / width_) {
    block_.resize(std::min<std::uint64_t>(wanted - skipped_, usual_numbers) * width_);
    more = read(block_);
  }
}

std::size_t Recording::read(std::span<double> numbers) {
  if (sources_.size() == 1) return sources_.front()->read(numbers);
  const std::size_t parts = width_ / 2;
  one_source_.resize(std::min(numbers.size(), usual_numbers) / 2);
  std::array<std::size_t, 2> counts{};
  for (std::size_t source = 0; source < 2; ++source) {
    counts[source] = read_fully(*sources_[source], one_source_);
    for (std::size_t i = 0; i < counts[source]; i += parts) {
      std::copy_n(&one_source_[i], parts, &numbers[2 * i + source * parts]);
    }
  }
  if (counts[0] != counts[1]) {
    const std::size_t shorter = counts[0] < counts[1] ? 0 : 1;
    refuse(sources_[shorter]->info.part, " ends before ", sources_[1 - shorter]->info.part,
           " does; --duration takes a part that both have");
  }
  return 2 * counts[0];
}

std::size_t Recording::fill(std::int64_t least) {
  if (envelope_) {
    block_ = std::move(*envelope_);
    envelope_.reset();
    return block_.size();
  }
  if (ended_) return 0;
  const std::uint64_t left = most_samples_ - samples_;
  const std::size_t wanted =
      std::min(std::max<std::uint64_t>(usual_numbers / width_, least), left) * width_;
  std::size_t count = 0;
  for (std::size_t more = 1; more > 0 && count < wanted; count += more) {
    // Growing with what has come, it trusts no size that the user or the file claims.
    if (count == block_.size()) {
      const std::size_t twice = std::max<std::size_t>(2 * count, 1 << 12);
      block_.resize(wanted - count < twice ? wanted : twice);
    }
    more = read(std::span(block_).first(std::min(block_.size(), wanted)).subspan(count));
    if (progress_) progress_->show(std::to_string(samples_ + count / width_) + " samples");
  }
  calibrate(std::span(block_).first(count));
  samples_ += count / width_;
  if (count < wanted || samples_ == most_samples_) finish();
  return count;
}

void Recording::calibrate(std::span<double> numbers) {
  for (std::size_t part = 0; part < width_ && !numbers.empty(); ++part) {
    const bool is_reference = !request_.reference.empty() && part < width_ / 2;
    const double gain = (is_reference ? request_.reference_calibration : request_.calibration).gain;
    Moments of_block{samples_ == 0 ? gain * numbers[part] : moments_[part].origin};
    for (std::size_t i = part; i < numbers.size(); i += width_) {
      const double distance = (numbers[i] *= gain) - of_block.origin;
      of_block.sum += distance;
      of_block.squares += distance * distance;
    }
    moments_[part] = {of_block.origin, moments_[part].sum + of_block.sum,
                      moments_[part].squares + of_block.squares};
  }
}

void Recording::finish() {
  ended_ = true;
  progress_.reset();
  if (samples_ < 2) {
    refuse("--start is ", number_text(request_.start),
           ", but must leave 2 samples of the signal, which lasts ",
           time_text(skipped_ + samples_));
  }
  if (request_.duration && samples_ < most_samples_) {
    notes_.push_back("the signal ends after " + time_text(samples_) + " of the --duration");
  }
}

void Recording::refuse_to_hold(const std::string& flag) const {
  refuse(flag, " needs the whole signal in memory, and so takes at most ", most_held_samples,
         " samples", reference_info().rate ? ", or " + time_text(most_held_samples) : "",
         "; choose a part with --start and --duration");
}

std::string Recording::time_text(std::uint64_t samples) const {
  return number_text(static_cast<double>(samples) / rate(), 9) + ' ' +
         time_unit_of(reference_info().unit);
}

void Recording::take_envelope(const cf::Options& options) {
  cf::EnvelopeSettings settings{rate(), request_.envelope_band};
  const cf::Band all{is_complex_ ? -rate() / 2 : 0, rate() / 2};
  if (settings.band) {
    cf::Band& band = *settings.band;
    if (std::isinf(band.low)) band.low = all.low;
    if (std::isinf(band.high)) band.high = all.high;
    if (band.low < all.low || band.high > all.high || band.low >= band.high) {
      throw UsageError(text("--envelope-band must lie within ", number_text(all.low, 9), " to ",
                            number_text(all.high, 9), " ", reference_info().unit,
                            ", half the sample rate"));
    }
  }
  envelope_band_ = settings.band;
  const auto take = [&]<class T>(cf::View<T> samples) {
    if (const double step = rate() / static_cast<double>(samples.size());
        settings.band && settings.band->high - settings.band->low < 2 * step) {
      throw UsageError(text("--envelope-band must be at least ", number_text(2 * step), " ",
                            reference_info().unit, " wide for a signal of this length"));
    }
    if constexpr (std::is_same_v<T, double>) {
      // An offset, such as gravity's, would pass for a carrier.
      const double mean = moments_[0].origin + moments_[0].sum / static_cast<double>(samples_);
      for (double& sample : samples) sample -= mean;
    }
    // A plan of its own frees its memory, where `cf::envelope` would keep it.
    std::vector<double> envelope(samples.size());
    cf::Envelope<T>({{samples.size()}}, settings, options).execute(samples, envelope);
    envelope_ = std::move(envelope);
  };
  const std::string flag = settings.band ? "--envelope-band" : "--envelope";
  is_complex_ ? take(whole<std::complex<double>>(flag)) : take(whole<double>(flag));
  is_complex_ = false;
}

SignalInfo Recording::info() const {
  SignalInfo found = sources_.back()->info;
  if (request_.calibration.gain != 1 && !request_.calibration.unit && !found.signal_unit.empty()) {
    found.notes.push_back("after --gain the unit is still taken to be " + found.signal_unit +
                          "; --unit names another");
  }
  found.signal_unit = request_.calibration.unit.value_or(found.signal_unit);
  if (sources_.size() > 1) {
    for (const std::string& note : reference_info().notes) {
      if (std::ranges::count(found.notes, note) == 0) found.notes.push_back(note);
    }
    if (request_.is_iq) found.part = "I in " + reference_info().part + ", Q in " + found.part;
    found.is_complex = found.is_complex || request_.is_iq;
  }
  found.notes.insert(found.notes.end(), notes_.begin(), notes_.end());
  if (!found.rate) {
    found.notes.insert(found.notes.begin(),
                       "there is no sample rate, so it is 1; --rate gives one");
  }
  return found;
}

bool Recording::is_constant(bool reference) const {
  const std::size_t parts = request_.reference.empty() ? width_ : width_ / 2;
  return std::ranges::all_of(std::span(moments_).subspan(reference ? 0 : width_ - parts, parts),
                             [](const Moments& part) { return part.squares == 0; });
}

double Recording::rms() const {
  const auto count = static_cast<double>(samples_);
  double mean_square = 0;
  for (std::size_t part = request_.reference.empty() ? 0 : width_ / 2; part < width_; ++part) {
    const auto [origin, sum, squares] = moments_[part];
    mean_square += std::max(squares / count - std::pow(sum / count, 2), 0.0);
    if (request_.settings.detrend == cf::Detrend::none) {
      mean_square += std::pow(origin + sum / count, 2);
    }
  }
  return std::sqrt(mean_square);
}

}  // namespace cli
