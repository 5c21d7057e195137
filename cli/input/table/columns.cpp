// Which of a table's columns hold the signal, and which its time.
#include <charconv>

#include "cli/input/table/headings.hpp"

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
  // Labels such as "1A" read as numbers with a unit.
  const auto leads = [&](auto i) {
    return i >= ahead[0] || (!layout.cell_units.contains(i) && Places{i} != counter);
  };
  const bool is_first = *std::ranges::find_if(layout.columns, leads) == ahead[0];
  const bool is_index =
      heading.says("index|idx|samples?|sequence|seq|counter|n|no|nr|i|row|record|point|id|unnamed");
  const bool has_months = heading.is_date() || is_called(0, " month ");
  const bool are_packed = series.lies_in(15e6, 25e6) || (has_months && series.lies_in(15e4, 25e4));
  const auto is_date = [&](double x) { return x == std::floor(x) && stamp_in(number_text(x, 9)); };
  const bool are_dates = are_packed && !is_index && std::ranges::all_of(series.values, is_date);
  if (is_stamp(0) || (are_dates && (is_first || heading.is_time()))) {
    return as(Form::stamp, is_stamp(1) ? 2 : 1);
  }
  if (is_called(0, " year ") && is_called(1, " month ")) {
    return as(Form::calendar, !is_called(2, " day ") ? 2 : (is_called(3, " hour ") ? 4 : 3));
  }
  const bool counts = series.steps(1, 1) >= 0.9;
  if (!heading.unit && !is_index && series.lies_in(1500, 2200) && series.rises() &&
      (heading.is_date() || (!heading.is_named && counts))) {
    heading.unit = time_unit_called("year");
    heading.is_unit_guessed = true;
  }
  // It may lack rows, or start again.
  const bool is_counter = is_index ? series.steps(1, 1) > 0.6 : counts && !heading.is_named;
  if (is_counter && is_first && counter.empty() && !heading.unit) return as(Form::counter);
  const bool hints = heading.may_be_time() || heading.unit;
  const bool is_coarse = series.steps(0) == 1 && series.steps(0, 0) < 1 && !heading.says("x");
  const bool rises = series.rises() || (hints && is_coarse);
  if (heading.is_time()) return is_first || rises ? as(Form::number) : Columns{};
  const bool is_bare = counter.empty() && !layout.cell_units.contains(ahead[0]);
  const bool may_be_time = is_called(0, " year ") || (is_first && (is_bare || hints));
  return rises && may_be_time ? as(Form::number) : Columns{};
}

/// Takes the time, and any counter before it, out of `columns`.
Columns take_time(const Layout& layout, Places& columns) {
  Columns found;
  const Places all = columns;
  for (std::size_t i = 0; i < std::min(all.size(), 16UL) && found.form <= Form::counter; ++i) {
    const Columns time = time_at(layout, std::span(all).subspan(i), found.time);
    for (const std::size_t column : time.time) std::erase(columns, column);
    if (!time.time.empty()) found = time;
  }
  return found;
}

/// A number is a place in the file if there is such a place, and otherwise a name.
std::size_t column_asked(const Layout& layout, const SignalRequest& request, SignalInfo& info) {
  const std::string_view name = request.column;
  const std::string flag = request.chosen_by.empty() ? "--column" : request.chosen_by;
  const Places found = columns_called(layout, request.column);
  std::size_t place = 0;
  const bool is_whole = std::from_chars(name.begin(), name.end(), place).ptr == name.end();
  if (is_whole && place - 1 < layout.width) {
    info.note_if(found.size() == 1 && found[0] != place - 1, flag, " counts from the left here");
    return place - 1;
  }
  if (found.size() == 1) return found[0];
  refuse(found.empty() ? "no column is " : "several columns are ", excerpt(name), "; give ", flag,
         " one of ", layout.list(found.empty() ? layout.columns : found));
}

/// Of the `columns` that are no time.
Places find_signal(const Layout& layout, Places columns, const Places& time,
                   const SignalRequest& request, SignalInfo& info) {
  Places others;
  for (std::size_t i = 0; i < layout.contents.size(); ++i) {
    const bool is_time = std::ranges::count(time, i) > 0;
    if (layout.contents[i] >= Content::stamp && !is_time) others.push_back(i);
  }
  std::erase_if(columns, [&](std::size_t i) { return layout.contents[i] != Content::number; });
  const std::string rest = others.empty() ? "" : "; there are none in " + layout.list(others);
  if (columns.empty()) refuse("it has times, but no column of numbers beside them", rest);
  const std::string all = layout.list(columns);
  const Heading last(layout, columns.back());
  const Series series = layout.series(columns.back());
  const bool is_axis = series.rises() && (last.may_be_time() || series.steps(1, 1) == 1);
  const bool is_time = last.is_time() || matches(words_of(last.name), "^ (year|month|day|hour) $");
  refuse_if(layout.columns.size() == 1 && (is_time || (is_axis && (last.unit || !others.empty()))),
            "its only numbers, ", all, ", look like a time", rest, "; if not, give --column");
  const std::int64_t channel = request.channel.value_or(1);
  refuse_if(channel > std::ssize(columns), channel_asked(request, channel),
            ", but its signal columns are ", all);
  const bool may_be_one = layout.separator == ',' && is_number(layout.data().back().text);
  refuse_if(columns.size() > 1 && !request.channel && !request.is_wrapped,
            "it has several signal columns (", all, "); choose one with --column, or give ",
            may_be_one ? "--decimal comma if they are one" : "--wrapped if they are one series");
  if (request.is_wrapped && columns.size() > 1 && last.says(total_words)) {
    others.push_back(columns.back());
    columns.pop_back();
  }
  info.note_if(!others.empty(), "column ", layout.list(others), " is passed over");
  return request.is_wrapped ? columns : Places{columns[channel - 1]};
}

/// Rows with the same time might be from a coarse clock, unless a label tells them apart.
void refuse_series_in_turn(const Layout& layout, const Columns& found) {
  const auto rows = layout.data();
  for (std::size_t i = 0; i < std::min(layout.contents.size(), 16UL) && rows.size() >= 16; ++i) {
    std::size_t pairs = 0, turns = 0;
    for (auto row = rows.begin() + std::ssize(rows) / 4; row != rows.end() && i != found.signal[0];
         ++row) {
      const Cells& cells = row->cells;
      const auto differs = [&](auto k) { return cell_at(cells, k) != cell_at(row[-1].cells, k); };
      const auto has_it = [&](auto& early) { return cell_at(early.cells, i) == cell_at(cells, i); };
      if (std::ranges::any_of(found.time, differs)) continue;
      ++pairs;
      if (differs(i) && std::ranges::any_of(rows.first(rows.size() / 4), has_it)) ++turns;
    }
    refuse_if(4 * turns > rows.size() && 10 * turns > 9 * pairs, "column ", layout.list({i}),
              " names series that take turns; give each a column, or --rate if they are one");
  }
}

}  // namespace

Columns choose_columns(const Layout& layout, const SignalRequest& request, SignalInfo& info) {
  const bool is_named = !request.column.empty();
  if (int{request.is_wrapped} + int{request.channel.has_value()} + int{is_named} > 1) {
    throw UsageError("--column, --channel and --wrapped each choose the signal; give one");
  }
  Places columns = layout.columns;
  const std::size_t asked = is_named ? column_asked(layout, request, info) : npos;
  std::erase(columns, asked);
  Columns found = layout.columns.size() > 1 ? take_time(layout, columns) : Columns{};
  // A wrapped series that rises would lose its first column, if that alone made it a time.
  if (request.is_wrapped && found.form == Form::number && !found.heading.is_named &&
      !layout.series(found.time[0]).is_even(1.6)) {
    info.notes.emplace_back("the first column rises unevenly, so it is part of the series");
    columns = layout.columns;
    found = {};
  }
  request.show("time", found.time.empty() ? "none" : layout.list(found.time));
  found.signal = is_named ? Places{asked} : find_signal(layout, columns, found.time, request, info);
  if (!request.rate && !found.time.empty()) refuse_series_in_turn(layout, found);

  const std::string name = layout.name_of(found.signal[0]);
  const std::string last = layout.name_of(found.signal.back());
  if (request.is_wrapped) {
    info.part = text(counted(found.signal.size(), "value"), " to a line",
                     last.empty() ? "" : text(", ", excerpt(name), " to ", excerpt(last)));
    info.note_if(!found.time.empty(), "column ", layout.list(found.time), " tells the time");
  } else if (layout.contents.size() > 1 || !name.empty()) {
    info.part = "column " + (name.empty() ? text(found.signal[0] + 1) : excerpt(name));
  }
  for (const Layout::Row& row : layout.header().last(layout.header().empty() ? 0 : 1)) {
    info.note_if(row.line > 1 && row.fits_columns && is_number(cell_at(row.cells, found.signal[0])),
                 "line ", row.line, " holds numbers, but is taken for a heading");
  }
  info.signal_unit = unit_of(layout, found.signal[0]);
  return found;
}

}  // namespace cli
