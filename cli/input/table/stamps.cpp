// Dates and times of day, as loggers and spreadsheets write them.
#include <algorithm>
#include <array>
#include <charconv>

#include "cli/input/table/cells.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr const char* decimal_digits = "0123456789";

/// Takes a run of digits from the start of `text`.
std::optional<int> take_number(std::string_view& text) {
  const std::size_t size = std::min(text.find_first_not_of(decimal_digits), text.size());
  int value = 0;
  if (size == 0 || size > 8) return std::nullopt;
  std::from_chars(text.begin(), text.begin() + size, value);
  text.remove_prefix(size);
  return value;
}

bool take(std::string_view& text, std::string_view word) {
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

/// h:mm, h:mm:ss.fff or mm:ss.fff, then perhaps AM or PM, and a zone.
std::optional<double> seconds_in(std::string_view text) {
  const auto hours = take_number(text);
  const auto minutes = take(text, ":") ? take_number(text) : std::nullopt;
  if (!hours || !minutes || *minutes > 59) return std::nullopt;
  const bool has_seconds = take(text, ":");
  const auto whole = has_seconds ? take_number(text) : 0;
  if (!whole || *whole > 60) return std::nullopt;
  double seconds = (*hours * 60.0 + *minutes) * 60 + *whole;
  if (take(text, ".") || take(text, ",")) {
    const std::size_t size = std::min(text.find_first_not_of(decimal_digits), text.size());
    seconds = (has_seconds ? seconds : seconds / 60) +
              number_in("0." + std::string(text.substr(0, size)), '.').value_or(0);
    text.remove_prefix(size);
  }
  text = trimmed(text);
  constexpr double noon = 12 * 3600;
  if (const bool is_late = take(text, "pm"); is_late || take(text, "am")) {
    seconds += (is_late ? noon : 0) - (*hours == 12 ? noon : 0);
  }
  text = trimmed(text);
  take(text, "z") || take(text, "utc") || take(text, "gmt");
  if (const bool is_east = take(text, "+"); is_east || take(text, "-")) {
    const bool is_joined = text.size() == 4;
    const int zone = take_number(text).value_or(0);
    const int shift = is_joined
                          ? zone / 100 * 60 + zone % 100
                          : zone % 100 * 60 + (take(text, ":") ? take_number(text).value_or(0) : 0);
    seconds += (is_east ? -60.0 : 60.0) * shift;
  }
  return text.empty() ? std::optional(seconds) : std::nullopt;
}

struct Field {
  int value = 0;
  std::size_t size = 0;  ///< of a number; 0 for the name of a month
};

std::vector<Field> fields_of(std::string_view text) {
  constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  std::vector<Field> fields;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of("-/., "));
    std::string_view rest = word;
    const auto* const month = std::find_if(
        months.begin(), months.end(),
        [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
    const auto number = take_number(rest);
    if (month == months.end() && (!number || !rest.empty())) return {};
    fields.push_back(number ? Field{*number, word.size()}
                            : Field{static_cast<int>(month - months.begin()) + 1});
    text.remove_prefix(std::min(text.find_first_not_of("-/., ", word.size()), text.size()));
  }
  return fields;
}

std::optional<Stamp> date_in(std::string_view text) {
  std::vector<Field> fields = fields_of(text);
  if (fields.size() == 1 && fields[0].size == 6) fields[0] = {100 * fields[0].value + 1, 8};
  if (fields.size() == 1 && fields[0].size == 8) {
    fields = {
        {fields[0].value / 10000, 4}, {fields[0].value / 100 % 100, 2}, {fields[0].value % 100, 2}};
  }
  const bool lacks_day =
      fields.size() == 2 && (fields[0].size == 4 || fields[1].size == 4 || fields[0].size == 0);
  if (lacks_day) fields.insert(fields[0].size == 4 ? fields.end() : fields.begin(), {1, 1});
  if (fields.size() != 3) return std::nullopt;

  const bool starts_with_year = fields[0].size == 4;
  if (starts_with_year) std::swap(fields[0], fields[2]);
  if (fields[0].size == 0) std::swap(fields[0], fields[1]);
  const auto [day, month, year] = std::array{fields[0], fields[1], fields[2]};
  if ((year.size != 2 && year.size != 4) || day.size == 0 || day.size > 2 || month.size > 2) {
    return std::nullopt;
  }
  const bool may_swap = !starts_with_year && !lacks_day && month.size > 0 && text.find('.') == npos;
  if (std::min(day.value, month.value) < 1 || std::max(day.value, month.value) > 31 ||
      (may_swap ? std::min(day.value, month.value) : month.value) > 12) {
    return std::nullopt;
  }
  if (year.size == 4 && year.value == 0) return std::nullopt;
  return Stamp{year.size == 4 ? year.value : (year.value == 0 ? 2000 : 1900 + year.value),
               month.value, day.value, year.size == 2, may_swap};
}

}  // namespace

std::optional<Stamp> stamp_in(std::string_view cell) {
  constexpr std::size_t longest = 64;
  if (cell.size() > longest) return std::nullopt;
  const std::string lower = lower_case(cell);
  const std::string_view text = lower;
  const std::size_t colon = text.find(':');
  if (colon == npos) return date_in(text);

  const std::size_t before = text.substr(0, colon).find_last_not_of(decimal_digits);
  const auto seconds = seconds_in(text.substr(before + 1));
  // pandas writes a duration as "1 days 02:30:00".
  std::string_view lead = before == npos ? "" : text.substr(0, before);
  const auto days = lead.ends_with(" days") ? take_number(lead) : std::nullopt;
  std::optional<Stamp> stamp = before == npos || days ? Stamp{} : date_in(lead);
  if (!seconds || !stamp) return std::nullopt;
  stamp->seconds = *seconds + 86400.0 * days.value_or(0);
  stamp->lacks_seconds = text.find_first_of(":.,", colon + 1) == npos;
  return stamp;
}

}  // namespace cli
