// What holds for every kind of file: how its signal is chosen, and which samples are refused.
#include <charconv>

#include "cli/input/readers.hpp"

namespace cli {
namespace {

/// A gap is only counted, so one of any length takes no memory. It is filled along the line between
/// its neighbours, or at either end with the one that it has.
class CheckedSource final : public Source {
 public:
  CheckedSource(const InputFile& file, const SignalRequest& request)
      : request_(request), inner_(open_by_kind(file, request)) {
    info = inner_->info;
    width_ = info.is_complex ? 2 : 1;
    if (request.rate) info.rate = request.rate;
    if (request.rate || !info.rate) info.unit = info.rate ? "Hz" : "per sample";
    const double rate = info.rate.value_or(1);
    if (!(rate >= 1e-30 && rate <= 1e30)) refuse("its sample rate is absurd; --rate replaces it");
  }

  std::size_t read(std::span<double> numbers) override {
    return naming(request_.path, [&] { return fill(numbers); });
  }

 private:
  std::size_t fill(std::span<double> numbers) {
    const auto is_usable = [](double x) { return std::abs(x) <= 1e120; };  // its density must fit
    std::size_t count = 0;
    while (count < numbers.size() && (!ahead_.empty() || fetch() || gap_ > 0)) {
      const std::size_t room = gap_ > 0 ? width_ : numbers.size() - count;
      const auto run = ahead_.first(std::min(ahead_.size(), room));
      std::size_t good = std::ranges::find_if_not(run, is_usable) - run.begin();
      good -= good % width_;
      if (good == 0 && !run.empty()) {
        pass_over_sample();
      } else if (gap_ > 0) {
        if (!has_last_ && run.empty()) refuse("every one of its samples is missing");
        for (std::size_t i = 0; i < width_; ++i) {
          if (!has_last_) last_[i] = run[i];
          if (!run.empty()) last_[i] += (run[i] - last_[i]) / static_cast<double>(gap_ + 1);
          numbers[count++] = request_.gaps == Gaps::zero ? 0 : last_[i];
        }
        --gap_;
      } else {
        count = std::ranges::copy(run.first(good), numbers.begin() + count).out - numbers.begin();
        std::ranges::copy(run.first(good).last(width_), last_.begin());
        ahead_ = ahead_.subspan(good);
        has_last_ = true;
      }
    }
    return count;
  }

  bool fetch() {
    if (has_ended_) return false;
    ahead_ = std::span(block_).first(inner_->read(block_));
    fetched_ += ahead_.size() / width_;
    has_ended_ = ahead_.empty();
    info.notes = inner_->info.notes;
    if (has_ended_ && fetched_ < 2) refuse("a spectrum needs at least 2 samples");
    const char* const how = request_.gaps == Gaps::zero ? " taken as zero" : " interpolated";
    info.note_if(filled_ > 0, counted(filled_, "missing value"), how);
    return !has_ended_;
  }

  void pass_over_sample() {
    const bool is_missing = std::isnan(ahead_[0]) || std::isnan(ahead_[width_ - 1]);
    ahead_ = ahead_.subspan(width_);
    const std::uint64_t place = fetched_ - ahead_.size() / width_;
    if (!is_missing) refuse("sample ", place, " is infinite or absurdly large");
    if (request_.gaps == Gaps::refuse) refuse("sample ", place, " is NaN", gaps_advice);
    ++gap_;
    ++filled_;
  }

  SignalRequest request_;
  Signal inner_;
  std::size_t width_ = 1;
  std::vector<double> block_ = std::vector<double>(1 << 14);
  std::span<double> ahead_;  // the rest of the block
  std::array<double, 2> last_{};
  bool has_last_ = false, has_ended_ = false;
  std::uint64_t gap_ = 0, filled_ = 0, fetched_ = 0;
};

}  // namespace

std::string channel_asked(const SignalRequest& request, std::int64_t channel) {
  const std::string flag = request.column.empty() ? "--channel is " : "--column is ";
  return text(request.chosen_by.empty() ? flag : request.chosen_by + " asks for channel ", channel);
}

std::int64_t chosen_channel(const SignalRequest& request, std::int64_t channels, SignalInfo& info) {
  if (request.is_wrapped) throw UsageError("--wrapped is for tables, which this file is not");
  if (channels < 1 || channels > most_channels) refuse("it has ", channels, " channels");
  std::int64_t channel = request.channel.value_or(1);
  const std::string_view column = request.column;
  if (std::from_chars(column.begin(), column.end(), channel).ptr != column.end() || channel < 1) {
    throw UsageError(text(request.chosen_by.empty() ? "--column" : request.chosen_by, " is ",
                          excerpt(column), ", but this file is no table; its channels have ",
                          "numbers from 1, for --channel, and --member chooses among arrays"));
  }
  if (channel > channels) refuse(channel_asked(request, channel), ", but the file has ", channels);
  if (channels > 1) info.part = text("channel ", channel, " of ", channels);
  return channel - 1;
}

Signal open_member(const Notes& signals, const Notes& others, const SignalRequest& request,
                   const std::function<Signal(const std::string&)>& open) {
  const auto name = request.member.empty() && signals.size() == 1 ? signals[0] : request.member;
  refuse_if(signals.empty() && name.empty(), "it holds no plain array or file of samples (",
            listed(others, true), "); save the signal as one");
  refuse_if(std::ranges::count(signals, name) + std::ranges::count(others, name) != 1,
            "its signals are ", listed(signals, true), "; choose one with --member");
  request.show("member", excerpt(name));
  Signal signal = open(name);
  signal->info.note_if(request.member.empty() && !others.empty(), excerpt(name),
                       " is read, and not ", listed(others, true));
  return signal;
}

void check_unpacked(double unpacked, std::uint64_t packed) {
  if (unpacked <= (256 << 20) + 100 * static_cast<double>(packed)) return;
  refuse("it unpacks to more than the limit, 256 MiB plus 100 times its size; unpack it first");
}

void ends_early(const std::string& words, const SignalRequest& request, SignalInfo& info) {
  if (!request.allow_truncated) refuse(words, "; --allow-truncated uses what there is");
  info.notes.push_back(words);
}

Signal open_signal(const InputFile& file, const SignalRequest& request) {
  return naming(request.path, [&] { return std::make_unique<CheckedSource>(file, request); });
}

}  // namespace cli
