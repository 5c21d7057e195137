#include "cli/input/table/columns.hpp"

#include <charconv>
#include <set>

#include "cli/input/readers.hpp"

namespace cli {
namespace {

using Form = Columns::Form;
using Places = std::vector<std::size_t>;

/// `ahead` starts with the column that is judged. A few faulty rows count for nothing here.
Columns time_at(const Layout& layout, std::span<const std::size_t> ahead, const Places& counter) {
  const auto is_stamp = [&](std::size_t i) {
    return i < ahead.size() && layout.contents[ahead[i]] == Content::stamp;
  };
  const auto is_called = [&](std::size_t i, const char* words) {
    return i < ahead.size() && words_of(layout.name_of(ahead[i])) == words;
  };
  Heading heading(layout, ahead[0]);
  const auto as = [&](Form form, int count = 1) {
    return Columns{form, {ahead.begin(), ahead.begin() + count}, heading};
  };
  const Series series = layout.series(ahead[0]);
  const bool is_first = ahead[0] == layout.columns[counter.size()];
  const bool is_index =
      heading.says("index|idx|samples?|sequence|seq|counter|n|no|nr|i|row|record|point|id|unnamed");
  const double scale =
      series.lies_in(150001, 250012) && (heading.is_date() || is_called(0, " month ")) ? 1 : 100;
  const auto is_date = [&](double x) { return x == std::floor(x) && stamp_in(number_text(x, 9)); };
  const bool are_dates =
      series.lies_in(150001 * scale, 250013 * scale) && std::ranges::all_of(series.values, is_date);
  if (is_stamp(0) || (are_dates && (is_first || heading.is_time()) && !is_index))
    return as(Form::stamp, is_stamp(1) ? 2 : 1);
  if (is_called(0, " year ") && is_called(1, " month ")) {
    return as(Form::calendar, !is_called(2, " day ") ? 2 : (is_called(3, " hour ") ? 4 : 3));
  }
  const bool counts = series.steps(1, 1) >= 0.9;
  if (!heading.unit && !is_index && series.lies_in(1500, 2200) && series.rises() &&
      (heading.is_date() || (!heading.is_named && counts))) {
    heading.unit = time_unit_called("year");
    heading.is_unit_guessed = true;
  }
  const bool wraps =
      series.steps(1, 1) > 0.6 && series.steps(1, 1) + series.steps(-HUGE_VAL, -2) > 0.9;
  if (is_first && counter.empty() && !heading.unit &&
      (is_index ? counts || wraps : counts && !heading.is_named))
    return as(Form::counter);
  const bool hints = heading.may_be_time() || heading.unit;
  const bool rises = series.rises() || (hints && series.steps(0) == 1 && series.steps(0, 0) < 1);
  const bool may_be_time =
      heading.is_time() || is_called(0, " year ") || (is_first && (counter.empty() || hints));
  return (heading.is_time() && is_first) || (rises && may_be_time) ? as(Form::number) : Columns{};
}

/// Takes the time, and any counter before it, out of `columns`.
Columns take_time(const Layout& layout, Places& columns) {
  Columns found;
  Places taken;
  for (std::size_t i = 0;
       i < std::min<std::size_t>(columns.size(), 16) && found.form <= Form::counter; ++i) {
    if (const Columns time = time_at(layout, std::span(columns).subspan(i), found.time);
        !time.time.empty()) {
      found = time;
      taken.insert(taken.end(), time.time.begin(), time.time.end());
    }
  }
  for (const std::size_t column : taken) std::erase(columns, column);
  return found;
}

/// A number is a place in the file if there is such a place, and otherwise a name.
std::size_t column_asked(const Layout& layout, const SignalRequest& request, Notes& notes) {
  const std::string_view name = request.column;
  const std::string flag = request.chosen_by.empty() ? "--column" : request.chosen_by;
  const Places found = columns_called(layout, request.column);
  std::size_t place = 0;
  if (std::from_chars(name.begin(), name.end(), place).ptr == name.end() &&
      place - 1 < layout.width) {
    if (found.size() == 1 && found[0] != place - 1)
      notes.push_back(flag + " counts from the left here");
    return place - 1;
  }
  if (found.size() == 1) return found[0];
  refuse(found.empty() ? "no column is " : "several columns are ", excerpt(name), "; give ", flag,
         " one of ", layout.list(found.empty() ? layout.columns : found));
}

/// Of the `columns` that are no time.
Places find_signal(const Layout& layout, Places columns, const Places& time,
                   const SignalRequest& request, Notes& notes) {
  Places others;
  for (std::size_t i = 0; i < layout.contents.size(); ++i) {
    if (layout.contents[i] >= Content::stamp && std::ranges::count(time, i) == 0)
      others.push_back(i);
  }
  std::erase_if(columns, [&](std::size_t i) { return layout.contents[i] != Content::number; });
  const std::string rest = others.empty() ? "" : "; there are none in " + layout.list(others);
  if (columns.empty()) refuse("it has times, but no column of numbers beside them", rest);
  const std::string all = layout.list(columns);
  if (layout.columns.size() == 1) {
    const Heading heading(layout, columns[0]);
    const Series series = layout.series(columns[0]);
    const bool is_axis = series.rises() && (heading.may_be_time() || series.steps(1, 1) == 1);
    if (heading.is_time() || matches(words_of(heading.name), "^ (year|month|day|hour) $") ||
        (is_axis && (heading.unit || !others.empty()))) {
      refuse("its only numbers, in column ", all, ", look like a time", rest,
             "; --column takes them for the signal");
    }
  }
  const std::int64_t channel = request.channel.value_or(1);
  if (channel > std::ssize(columns))
    refuse(channel_asked(request, channel), ", but its signal columns are ", all);
  if (columns.size() > 1 && !request.channel && !request.is_wrapped) {
    const bool may_be_one = layout.separator == ',' && is_number(layout.data().back().text);
    refuse("it has several signal columns (", all, "); choose one with --column, or give ",
           may_be_one ? "--decimal comma if they are one" : "--wrapped if they are one series");
  }
  if (request.is_wrapped && columns.size() > 1 &&
      Heading(layout, columns.back()).says(total_words)) {
    others.push_back(columns.back());
    columns.pop_back();
  }
  if (!others.empty()) notes.push_back("column " + layout.list(others) + " is passed over");
  return request.is_wrapped ? columns : Places{columns[channel - 1]};
}

/// Rows with the same time might be from a coarse clock, unless a label tells them apart.
void refuse_series_in_turn(const Layout& layout, const Columns& found) {
  const auto rows = layout.data().first(std::min<std::size_t>(layout.data().size(), 128));
  for (std::size_t i = 0; i < std::min<std::size_t>(layout.contents.size(), 16); ++i) {
    std::set<std::string_view> labels;
    std::size_t turns = 0;
    for (std::size_t j = 1; j < rows.size() && i != found.signal[0]; ++j) {
      const auto differs = [&](auto k) {
        return cell_at(rows[j].cells, k) != cell_at(rows[j - 1].cells, k);
      };
      labels.insert(cell_at(rows[j].cells, i));
      if (differs(i) && std::ranges::none_of(found.time, differs)) ++turns;
    }
    if (3 * turns <= rows.size() || 8 * labels.size() > rows.size()) continue;
    refuse("column ", layout.list({i}), " names series that take turns; give each its own column");
  }
}

}  // namespace

Columns choose_columns(const Layout& layout, const SignalRequest& request, SignalInfo& info) {
  if (int{request.is_wrapped} + int{request.channel.has_value()} + int{!request.column.empty()} >
      1) {
    throw UsageError("--column, --channel and --wrapped each choose the signal; give one");
  }
  Places columns = layout.columns;
  Places asked;
  if (!request.column.empty()) asked = {column_asked(layout, request, info.notes)};
  if (!asked.empty()) std::erase(columns, asked[0]);
  Columns found = layout.columns.size() > 1 ? take_time(layout, columns) : Columns{};
  // A wrapped series that rises would lose its first column, if that alone made it a time.
  if (request.is_wrapped && found.form == Form::number && !found.heading.is_named &&
      !layout.series(found.time[0]).is_even(1.6)) {
    info.notes.emplace_back("the first column rises unevenly, so it is part of the series");
    columns = layout.columns;
    found = {};
  }
  request.show("time", found.time.empty() ? "none" : layout.list(found.time));
  found.signal =
      asked.empty() ? find_signal(layout, columns, found.time, request, info.notes) : asked;
  if (!request.rate && !found.time.empty()) refuse_series_in_turn(layout, found);

  const std::string name = layout.name_of(found.signal[0]);
  const std::string last = layout.name_of(found.signal.back());
  if (request.is_wrapped) {
    info.part = text(counted(found.signal.size(), "value"), " to a line",
                     last.empty() ? "" : text(", ", excerpt(name), " to ", excerpt(last)));
    if (!found.time.empty())
      info.notes.push_back("column " + layout.list(found.time) + " tells the time of each line");
  } else if (layout.contents.size() > 1 || !name.empty()) {
    info.part = "column " + (name.empty() ? text(found.signal[0] + 1) : excerpt(name));
  }
  info.signal_unit = unit_of(layout, found.signal[0]);
  return found;
}

}  // namespace cli
