#include "cli/input/table/columns.hpp"

#include <charconv>
#include <set>

#include "cli/input/readers.hpp"

namespace cli {
namespace {

using Form = Columns::Form;

/// What the first rows show of a column of numbers. A few faults count for nothing: they are
/// reported.
struct Trend {
  Trend(const Layout& layout, std::size_t column) {
    const char mark = layout.settled_mark(column) == ',' ? ',' : '.';
    double last = NAN;
    for (const Layout::Row& row : layout.data()) {
      const std::string_view cell = cell_at(row.cells, column);
      const auto value = number_in(cell, mark);
      if (!value) continue;
      if (!std::isnan(last)) steps.push_back(*value - last);
      const bool is_packed = (cell.size() == 6 || cell.size() == 8) && cell.find('.') == npos;
      const int year = is_packed ? stamp_in(cell).value_or(Stamp{}).year : 0;
      date_size = year >= 1500 && year <= 2500 ? std::min(date_size, cell.size()) : 0;
      are_years = are_years && *value >= 1500 && *value <= 2200;
      last = *value;
    }
  }

  /// The part of its steps from `least` to `most`.
  double share(double least, double most = HUGE_VAL) const {
    const auto count =
        std::ranges::count_if(steps, [&](double x) { return x >= least && x <= most; });
    return static_cast<double>(count) / static_cast<double>(steps.size());
  }
  bool rises() const { return share(1e-300) >= 0.9; }
  bool counts() const { return share(1, 1) >= 0.9; }

  std::vector<double> steps;
  std::size_t date_size = 8;  ///< as in 20241231 and 202412; 0 if they are no dates
  bool are_years = true;
};

/// Takes the time, and any counter before it, out of `columns`.
Columns take_time(const Layout& layout, std::vector<std::size_t>& columns) {
  constexpr std::ptrdiff_t most_leading = 16;
  Columns found;
  for (auto at = columns.begin(); at != columns.end() && at - columns.begin() < most_leading;
       ++at) {
    const auto is_stamp = [&](int i) {
      return i < columns.end() - at && layout.contents[at[i]] == Content::stamp;
    };
    const auto is_called = [&](int i, const char* words) {
      return i < columns.end() - at && words_of(Heading(layout, at[i]).name) == words;
    };
    Heading heading(layout, *at);
    const Trend trend(layout, *at);
    const bool is_first = *at == layout.columns[found.time.size()];
    const bool is_numbered = heading.says(
        "index|idx|samples?|sequence|seq|counter|n|no|nr|i|row|record|point|id|unnamed");
    const bool are_dates = trend.date_size > (heading.is_date() || is_called(0, " month ") ? 0 : 6);
    if (!heading.unit && !is_numbered && trend.are_years && trend.rises() &&
        (heading.is_date() || (!heading.is_named && trend.counts()))) {
      heading.unit = {1, "per year"};
      heading.is_unit_guessed = true;
    }
    const bool wraps = is_numbered && trend.share(1, 1) > 0.6 && trend.share(0, 0.9) == 0 &&
                       trend.share(1.1) < 0.1;
    const bool is_coarse =
        (heading.may_be_time() || heading.unit) && trend.share(0) == 1 && trend.share(0, 0) < 1;
    const bool may_lead = is_first && (found.time.empty() || heading.may_be_time() || heading.unit);
    auto [form, count] = std::pair(Form::number, 1);
    if (is_stamp(0) || (are_dates && (is_first || heading.is_time()) && !is_numbered)) {
      std::tie(form, count) = std::pair(Form::stamp, is_stamp(1) ? 2 : 1);
    } else if (is_called(0, " year ") && is_called(1, " month ")) {
      std::tie(form, count) =
          std::pair(Form::calendar, !is_called(2, " day ") ? 2 : (is_called(3, " hour ") ? 4 : 3));
    } else if (is_first && found.time.empty() && !heading.unit &&
               (wraps || (trend.counts() && (is_numbered || !heading.is_named)))) {
      found = {Form::counter, {*at}, heading};
      continue;
    } else if (!(heading.is_time() && is_first) &&
               !((trend.rises() || is_coarse) &&
                 (may_lead || heading.is_time() || is_called(0, " year ")))) {
      continue;
    }
    const std::vector<std::size_t> counter =
        std::exchange(found, {form, {at, at + count}, heading}).time;
    columns.erase(at, at + count);
    if (!counter.empty()) std::erase(columns, counter[0]);
    return found;
  }
  if (!found.time.empty()) std::erase(columns, found.time[0]);
  return found;
}

/// A number is a place in the file if there is such a place, and otherwise a name.
std::size_t column_asked(const Layout& layout, const SignalRequest& request, Notes& notes) {
  const std::string_view wanted = request.column;
  const std::string flag = request.chosen_by.empty() ? "--column" : request.chosen_by;
  const std::vector<std::size_t> found = columns_called(layout, request.column);
  std::size_t place = 0;
  if (std::from_chars(wanted.begin(), wanted.end(), place).ptr == wanted.end() &&
      place - 1 < layout.width) {
    if (found.size() == 1 && found[0] + 1 != place) {
      notes.push_back(text(flag, " ", wanted, " counts from the left, and is not column ",
                           list_of(layout, found)));
    }
    return place - 1;
  }
  if (found.size() == 1) return found[0];
  refuse(found.empty() ? "no column is " : "several columns are ", excerpt(wanted), "; give ", flag,
         " one of ", list_of(layout, found.empty() ? layout.columns : found));
}

/// Rows with the same time might be from a coarse clock, unless a label tells them apart.
void refuse_series_in_turn(const Layout& layout, const Columns& found) {
  const auto rows = layout.data();
  for (std::size_t i = 0; i < std::min<std::size_t>(layout.contents.size(), 16); ++i) {
    std::set<std::string_view> labels;
    std::size_t changes = 0;
    for (std::size_t j = 1; j < rows.size() && i != found.signal[0]; ++j) {
      const auto differs = [&](std::size_t k) {
        return cell_at(rows[j].cells, k) != cell_at(rows[j - 1].cells, k);
      };
      labels.insert(cell_at(rows[j].cells, i));
      if (differs(i) && std::ranges::none_of(found.time, differs)) ++changes;
    }
    if (3 * changes > rows.size() && 8 * labels.size() <= std::min<std::size_t>(rows.size(), 128)) {
      refuse("column ", list_of(layout, {i}),
             " names several series that take turns; give each a column");
    }
  }
}

}  // namespace

Columns choose_columns(const Layout& layout, const SignalRequest& request, SignalInfo& info) {
  std::vector<std::size_t> columns = layout.columns;
  std::vector<std::size_t> asked;
  if (!request.column.empty())
    std::erase(columns, asked.emplace_back(column_asked(layout, request, info.notes)));
  Columns found = layout.columns.size() > 1 ? take_time(layout, columns) : Columns{};
  if (request.is_wrapped && found.form == Form::number && !found.heading.is_named) {
    // A series that rises would lose its first column, if that alone made it a time.
    const Trend trend(layout, found.time[0]);
    if (trend.share(trend.steps[0] / 1.6, trend.steps[0] * 1.6) < 1) {
      info.notes.emplace_back(
          "the first column rises, but not as evenly as a time, so it is part of the series");
      columns = layout.columns;
      found = {};
    }
  }
  std::erase_if(columns, [&](std::size_t i) { return layout.contents[i] != Content::number; });
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < layout.contents.size(); ++i) {
    if (layout.contents[i] >= Content::stamp && std::ranges::count(found.time, i) == 0)
      others.push_back(i);
  }
  const std::string rest =
      others.empty() ? "" : "column " + list_of(layout, others) + " holds no numbers";
  if (asked.empty()) {
    if (columns.empty()) refuse("it has times, but no column of numbers beside them; ", rest);
    const Heading lone(layout, columns[0]);
    if (layout.columns.size() == 1 &&
        (lone.is_time() || matches(words_of(lone.name), "^ (year|month|day|hour) $") ||
         (Trend(layout, columns[0]).rises() && (lone.unit || !others.empty()) &&
          (lone.may_be_time() || Trend(layout, columns[0]).counts())))) {
      refuse("its only column of numbers, ", list_of(layout, columns),
             ", is named as a time or counts the rows", rest.empty() ? "" : ", and ", rest,
             "; --column takes it for the signal");
    }
    const std::size_t channel = request.channel.value_or(1);
    if (channel > columns.size()) {
      refuse(channel_asked(request, request.channel.value_or(1)), ", but its signal columns are ",
             list_of(layout, columns));
    }
    if (columns.size() > 1 && !request.channel && !request.is_wrapped) {
      const bool may_be_one = layout.separator == ',' && layout.contents.size() == 2 &&
                              is_number(layout.data().back().text);
      refuse("it has several signal columns (", list_of(layout, columns),
             "); choose one with --column",
             may_be_one ? ", or give --decimal comma if they are one"
                        : ", or give --wrapped if they are one series");
    }
    if (!rest.empty()) info.notes.push_back(rest + ", and is passed over");
    if (request.is_wrapped && Heading(layout, columns.back()).says(total_words) &&
        columns.size() > 1) {
      info.notes.push_back("column " + list_of(layout, {columns.back()}) +
                           " is taken for a total, and passed over");
      columns.pop_back();
    }
    asked = request.is_wrapped ? columns : std::vector{columns[channel - 1]};
  }
  found.signal = asked;
  if (!found.time.empty() && !request.rate) refuse_series_in_turn(layout, found);
  return found;
}

}  // namespace cli
