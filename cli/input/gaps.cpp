#include "cli/input/gaps.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "cli/wording.hpp"

namespace cli {
namespace {

using Sample = std::complex<double>;

bool is_usable(double x) {
  constexpr double largest = 1e120;  // whose density still fits a double
  return std::abs(x) <= largest;
}

/// A gap is only counted, so one of any length takes no memory.
class GapFiller final : public Source {
 public:
  GapFiller(std::unique_ptr<Source> inner, Gaps gaps)
      : inner_(std::move(inner)), gaps_(gaps), width_(inner_->info().is_complex ? 2 : 1) {}

  SignalInfo& info() override { return inner_->info(); }

  std::size_t read(std::span<double> numbers) override {
    if (next_ == held_.size() && !after_) {
      const auto block = numbers.first(ended_ ? 0 : inner_->read(numbers));
      ended_ = block.empty();
      if (std::all_of(block.begin(), block.end(), [](double x) { return is_usable(x); })) {
        if (!block.empty()) before_ = sample_at(block.last(width_).data());
        taken_ += block.size() / width_;
        return block.empty() ? finish() : block.size();
      }
      held_.assign(block.begin(), block.end());
      next_ = 0;
    }
    std::size_t count = 0;
    for (; count < numbers.size() && (next_ < held_.size() || after_); count += width_) {
      const Sample sample = next_sample();
      numbers[count] = sample.real();
      if (width_ == 2) numbers[count + 1] = sample.imag();
    }
    return count;
  }

 private:
  Sample sample_at(const double* numbers) const {
    return {numbers[0], width_ == 2 ? numbers[1] : 0};
  }

  /// Nothing at the end. A missing sample is NaN.
  std::optional<Sample> take() {
    if (next_ == held_.size()) {
      held_.resize(1 << 12);
      held_.resize(ended_ ? 0 : inner_->read(held_));
      next_ = 0;
      ended_ = held_.empty();
      if (ended_) return std::nullopt;
    }
    const Sample sample = sample_at(&held_[std::exchange(next_, next_ + width_)]);
    ++taken_;
    if (is_usable(sample.real()) && is_usable(sample.imag())) return sample;
    const std::string name = "sample " + std::to_string(taken_);
    if (!std::isnan(sample.real()) && !std::isnan(sample.imag())) {
      throw std::runtime_error(name + " is infinite or absurdly large");
    }
    if (gaps_ == Gaps::refuse) {
      throw std::runtime_error(name + " is NaN; --gaps interpolate or --gaps zero goes on");
    }
    ++filled_;
    return Sample(NAN);
  }

  Sample next_sample() {
    if (!after_) {
      std::optional<Sample> next = take();
      for (gap_ = 0; next && std::isnan(next->real()); next = take()) ++gap_;
      if (!next && !before_) throw std::runtime_error("every one of its samples is missing");
      after_ = next ? next : before_;
      if (!before_) before_ = after_;
      left_ = gap_ + (next ? 1 : 0);
      given_ = 0;
    }
    const Sample from = before_.value_or(0);
    const Sample to = after_.value_or(0);
    const double part = static_cast<double>(++given_) / static_cast<double>(gap_ + 1);
    if (--left_ == 0) before_ = std::exchange(after_, std::nullopt);
    if (given_ > gap_) return to;
    return gaps_ == Gaps::zero ? 0 : from + (to - from) * part;
  }

  std::size_t finish() {
    if (filled_ > 0) {
      info().notes.push_back(counted(std::exchange(filled_, 0), "missing value") +
                             (gaps_ == Gaps::zero ? " taken as zero" : " interpolated"));
    }
    return 0;
  }

  std::unique_ptr<Source> inner_;
  Gaps gaps_;
  std::size_t width_;
  std::vector<double> held_;  // a block with a gap in it
  std::size_t next_ = 0;
  bool ended_ = false;
  std::optional<Sample> before_,
      after_;  // the gap that is being given out, with the sample after it
  std::uint64_t gap_ = 0, given_ = 0, left_ = 0;
  std::uint64_t taken_ = 0, filled_ = 0;
};

}  // namespace

std::unique_ptr<Source> without_gaps(std::unique_ptr<Source> source, Gaps gaps) {
  return std::make_unique<GapFiller>(std::move(source), gaps);
}

}  // namespace cli
