// Plain CSV: perhaps a row of names, then rows of numbers, of which the first may be the time.
#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "cli/signal.hpp"
#include "cli/table.hpp"

namespace cli {
namespace {

/// A column's numbers, up to the first cell that is none.
struct Column {
  std::string name;
  std::vector<double> values{};
  std::string fault{};
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::size_t> lines;  ///< of each row
};

struct TimeUnit {
  double size;
  const char* frequency;
};

std::string excerpt(const std::string& text) {
  constexpr std::size_t longest = 40;
  return '"' + (text.size() > longest ? text.substr(0, longest) + "..." : text) + '"';
}

Table read_table(const std::string& path) {
  TableReader reader(path);
  if (!reader.next()) throw std::runtime_error("it holds no rows");
  bool has_names = true;
  for (std::size_t i = 0; i < reader.cells().size(); ++i) {
    has_names = has_names && !reader.number(i);
  }
  Table table;
  for (const std::string& cell : reader.cells()) table.columns.push_back({has_names ? cell : ""});
  std::size_t least_spacing = SIZE_MAX;
  std::pair<std::size_t, std::size_t> most_spacing;  // empty lines, and the last of them
  for (bool more = !has_names || reader.next(); more; more = reader.next()) {
    const auto& cells = reader.cells();
    const auto place = [&] { return "line " + std::to_string(reader.line()); };
    if (cells.size() > table.columns.size()) {
      throw std::runtime_error(place() + " has " + std::to_string(cells.size()) +
                               " cells, but the first row has " +
                               std::to_string(table.columns.size()) +
                               "; the table must start with one row of names, or with its numbers");
    }
    if (!table.lines.empty()) {
      least_spacing = std::min(least_spacing, reader.empty_lines());
      if (reader.empty_lines() > most_spacing.first) {
        most_spacing = {reader.empty_lines(), reader.line() - 1};
      }
    }
    table.lines.push_back(reader.line());
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      Column& column = table.columns[i];
      if (!column.fault.empty()) continue;
      if (const auto value = reader.number(i); value && std::isfinite(*value)) {
        column.values.push_back(*value);
      } else {
        const bool missing = i >= cells.size() || cells[i].empty();
        column.fault =
            place() +
            (missing ? " has no value" : " has " + excerpt(cells[i]) + ", which is not a number,") +
            " in column " + std::to_string(i + 1);
      }
    }
  }
  // A spreadsheet saves a lone column's empty cell as an empty line.
  if (Column& lone = table.columns.front();
      table.columns.size() == 1 && lone.fault.empty() && most_spacing.first > least_spacing) {
    lone.fault = "line " + std::to_string(most_spacing.second) + " has no value";
  }
  return table;
}

/// By the last word of the heading that names one: "Time (ms)", "t_us", "YEAR".
std::optional<TimeUnit> time_unit_of(std::string heading) {
  static const std::vector<std::pair<std::string_view, TimeUnit>> units{
      {" s sec second seconds ", {1, "Hz"}},
      {" ms msec millisecond milliseconds ", {1e-3, "Hz"}},
      {" us \u00b5s \u03bcs usec microsecond microseconds ", {1e-6, "Hz"}},
      {" ns nanosecond nanoseconds ", {1e-9, "Hz"}},
      {" min minute minutes ", {60, "Hz"}},
      {" h hour hours ", {3600, "Hz"}},
      {" day days ", {1, "per day"}},
      {" year years ", {1, "per year"}}};
  for (char& c : heading) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80) c = std::isalpha(byte) != 0 ? static_cast<char>(std::tolower(byte)) : ' ';
  }
  std::optional<TimeUnit> found;
  std::istringstream words(heading);
  for (std::string word; words >> word;) {
    if (!found && (word == "time" || word == "t")) found = units.front().second;
    for (const auto& [names, unit] : units) {
      if (names.find(' ' + word + ' ') != std::string::npos) found = unit;
    }
  }
  return found;
}

double mean_step(const std::vector<double>& times) {
  return (times.back() - times.front()) / static_cast<double>(times.size() - 1);
}

/// The row after the first step that is not even. Rounded times may wander, but no row be missing.
std::optional<std::size_t> uneven_row(const std::vector<double>& times) {
  const double step = mean_step(times);
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (!(std::abs(times[i] - times[i - 1] - step) < 0.45 * step)) return i;
  }
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (!(std::abs(times[i] - times.front() - step * static_cast<double>(i)) < 0.5 * step)) {
      return i;
    }
  }
  return std::nullopt;
}

std::string list_of(const std::vector<Column>& columns, std::size_t first) {
  constexpr std::size_t most = 20;
  std::string list;
  for (std::size_t i = first; i < std::min(columns.size(), first + most); ++i) {
    list.append(i > first ? ", " : "").append(std::to_string(i + 1));
    if (!columns[i].name.empty()) list += ' ' + excerpt(columns[i].name);
  }
  return columns.size() > first + most ? list + ", ..." : list;
}

std::size_t chosen_column(const std::vector<Column>& columns, std::size_t first_signal,
                          const std::string& wanted) {
  if (wanted.empty() && columns.size() == first_signal + 1) return first_signal;
  if (wanted.empty()) {
    throw std::runtime_error("it has several signal columns (" + list_of(columns, first_signal) +
                             "); choose one with --column");
  }
  const auto is_named = [&](const Column& column) { return column.name == wanted; };
  const auto named = std::count_if(columns.begin(), columns.end(), is_named);
  if (named == 1) return std::find_if(columns.begin(), columns.end(), is_named) - columns.begin();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (wanted == std::to_string(i + 1)) return i;
  }
  throw std::runtime_error((named > 1 ? "several columns are " : "no column is ") +
                           excerpt(wanted) + "; they are " + list_of(columns, 0));
}

}  // namespace

Signal read_csv(const SignalRequest& request) {
  auto [columns, lines] = read_table(request.path);
  if (lines.size() < 2) {
    throw std::runtime_error("a spectrum needs at least 2 rows of numbers, but it has " +
                             std::to_string(lines.size()));
  }
  const Column& first = columns.front();
  const auto unit = time_unit_of(first.name);
  const bool is_even = first.fault.empty() && !uneven_row(first.values);
  const bool is_time = columns.size() > 1 && (is_even || unit);
  const std::size_t index = chosen_column(columns, is_time ? 1 : 0, request.column);
  Column& chosen = columns[index];
  if (!chosen.fault.empty()) throw std::runtime_error(chosen.fault);

  Signal signal;
  if (columns.size() > 1) {
    signal.source =
        "column " + (chosen.name.empty() ? std::to_string(index + 1) : excerpt(chosen.name));
  }
  if (is_time && index > 0 && !request.rate) {
    if (!is_even) {
      const std::string cause =
          first.fault.empty() ? "the time does not step evenly at line " +
                                    std::to_string(lines[uneven_row(first.values).value_or(0)])
                              : first.fault;
      throw std::runtime_error(cause + "; --rate takes the rows as evenly spaced");
    }
    signal.rate = 1 / (mean_step(first.values) * (unit ? unit->size : 1));
    signal.unit = unit ? unit->frequency : "per unit of column 1";
  }
  signal.samples = std::move(chosen.values);
  return signal;
}

}  // namespace cli
