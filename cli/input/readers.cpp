#include "cli/input/readers.hpp"

#include <charconv>

namespace cli {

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
  if (signals.empty()) refuse("it holds no plain array or file of samples; save the signal as one");
  const std::string& name = request.member.empty() ? signals[0] : request.member;
  refuse_if(request.member.empty() ? signals.size() > 1 : std::ranges::count(signals, name) != 1,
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

}  // namespace cli
