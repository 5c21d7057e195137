// Dates and times of day, as loggers and spreadsheets write them.
#include <charconv>
#include <ctime>

#include "cli/input/table/cells.hpp"

namespace cli {
namespace {

std::optional<Stamp> parse_date(std::string_view cell) {
  // pandas writes a duration as "1 days 02:30:00".
  const double days = cell.ends_with(" days") ? number_in(cell.substr(0, cell.size() - 5), 0) : NAN;
  if (days >= 0) return Stamp{.seconds = 86400 * days};
  std::string date = lower_case(cell);
  for (auto* mark : {", ", ". ", ",", ".", "/", " ", "--"}) replace_all(date, mark, "-");
  replace_all(date, "sept-", "sep-");
  if (date.ends_with('-')) date.pop_back();
  if (date.size() == 6 && date.find('-') == npos) date += "01";
  if (date.size() == 8 && date.find('-') == npos) date.insert(6, 1, '-').insert(4, 1, '-');
  for (const std::string_view format :
       {"%Y-%m-%d", "%Y-%b-%d", "%Y-%m", "%Y-%b", "%d-%m-%y", "%d-%m-%Y", "%m-%d-%y", "%m-%d-%Y",
        "%d-%b-%y", "%d-%b-%Y", "%b-%d-%y", "%b-%d-%Y", "%a-%d-%b-%Y", "%m-%Y", "%b-%y", "%b-%Y"}) {
    std::tm time{};
    time.tm_mday = 1;
    const char* const end = strptime(date.c_str(), format.data(), &time);  // NOLINT: a literal
    if (end == nullptr || *end != '\0' || time.tm_year < -900) continue;
    if (format.ends_with('y') && end[-2] == '-') continue;  // a year of one digit
    Stamp stamp{1900 + time.tm_year, time.tm_mon + 1, time.tm_mday};
    if (format.starts_with("%m-%d")) return Stamp{stamp.year, stamp.day, stamp.month, true};
    stamp.may_swap = format.starts_with("%d-%m") && cell.find('.') == npos;
    return stamp;
  }
  return std::nullopt;
}

/// Many rows in turn have the same.
std::optional<Stamp> date_in(std::string_view cell) {
  thread_local std::pair<std::string, std::optional<Stamp>> last;
  if (cell != last.first) last = {std::string(cell), parse_date(cell)};
  return last.second;
}

/// What AM or PM and a zone add to a time.
std::optional<double> shift_in(std::string_view suffix, unsigned hours) {
  std::string rest = lower_case(trimmed(suffix.substr(suffix.starts_with("\u202f") ? 3 : 0)));
  double shift = 0;
  if (rest.starts_with("am") || rest.starts_with("pm")) {
    shift = (rest[0] == 'p' ? 43200 : 0) - (hours == 12 ? 43200 : 0);
    rest = trimmed(rest.substr(2));
  }
  if (rest.starts_with("utc") || rest.starts_with("gmt")) rest.erase(0, 3);
  if (rest.size() == 2 || (rest.size() == 5 && rest[2] == ':')) rest.insert(1, 1, '0');
  std::tm zone{};
  const char* const end = rest.empty() || rest == "z" ? "" : strptime(rest.c_str(), "%z", &zone);
  if (end == nullptr || *end != '\0') return std::nullopt;
  return shift - static_cast<double>(zone.tm_gmtoff);
}

}  // namespace

/// The hours are not strptime's, since a duration has any number of them.
std::optional<Stamp> stamp_in(std::string_view cell) {
  if (cell.size() > 64) return std::nullopt;
  std::size_t start = cell.find(':');
  if (start == npos) return cell.ends_with("days") ? std::nullopt : date_in(cell);
  while (start > 0 && cell[start - 1] >= '0' && cell[start - 1] <= '9') --start;
  std::optional<Stamp> stamp = start == 0 ? Stamp{} : date_in(cell.substr(0, start - 1));
  const char* at = &cell[start];
  const auto take = [&](std::string_view marks, auto& number) {
    if (at == cell.end() || (*at != marks[0] && *at != marks.back())) return false;
    const auto [end, error] = std::from_chars(at + 1, cell.end(), number);
    return error == std::errc{} && (at = end) != nullptr;
  };
  std::array<unsigned, 3> clock{};
  at = std::from_chars(at, cell.end(), clock[0]).ptr;
  if (!stamp || at == &cell[start] || !take(":", clock[1]) || clock[1] > 59) return std::nullopt;
  const bool has_seconds = take(":", clock[2]);
  stamp->resolution = has_seconds ? 1 : 60;
  double seconds = (clock[0] * 60.0 + clock[1]) * 60 + clock[2];
  std::uint64_t fraction = 0;
  if (const char* digit = at; take(".,", fraction)) {
    for (stamp->resolution = 1; ++digit != at;) stamp->resolution *= 0.1;
    seconds = seconds / (has_seconds ? 1 : 60) + static_cast<double>(fraction) * stamp->resolution;
  }
  const std::string_view rest(at, cell.end());
  const auto shift = rest.empty() || rest == "Z" || rest == "." ? 0 : shift_in(rest, clock[0]);
  if (!shift || clock[2] > 60) return std::nullopt;
  stamp->seconds += seconds + *shift;
  return stamp;
}

}  // namespace cli
