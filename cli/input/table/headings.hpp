// What a table's columns are: their names and units, the signal and the time, and any stated rate.
#pragma once

#include "cli/input/table/layout.hpp"

namespace cli {

constexpr const char* total_words =
    "(sub)?total.?|sum(me|a)?|gesamt[a-z]*|all|annual|ann|mean|"
    "average|avg|median|mittelwert|min|max|std|stdev|count";

constexpr double day = 86400, year = 365.25 * day;

struct TimeUnit {
  double seconds = 1;
  double per = 1;  ///< the seconds in which frequencies count their cycles
};

/// What a column's name, and the unit below it, say of it.
struct Heading {
  Heading() = default;
  Heading(const Layout& layout, std::size_t column);

  /// Any of the words, which are separated by bars.
  bool says(const std::string& any) const { return matches(words, " (" + any + ") "); }
  bool is_date() const { return says("date|datum|datetime|timestamp"); }
  bool is_time() const { return is_date() || says("time|zeit|elapsed"); }
  bool may_be_time() const { return is_time() || says("t|x|ts|epoch"); }

  std::string name, words;  ///< the words are those of its unit too
  bool is_named = false;
  std::optional<TimeUnit> unit{};
  bool is_unit_guessed = false;  ///< beside a word that is not understood
  bool has_factor = false;       ///< as in "1/100 s"
};

/// Of the column's values: empty unless the table labels it so, or it is a well-known one.
std::string unit_of(const Layout& layout, std::size_t column);

/// The columns that the header calls so: exactly, or else in any case and without their unit.
std::vector<std::size_t> columns_called(const Layout& layout, const std::string& name);

/// Runs of letters, and the `kept` marks, each between blanks: in lower case, and with "u" for
/// micro. "timeMs" is two.
std::string words_of(std::string_view phrase, std::string_view kept = {});
std::optional<TimeUnit> time_unit_called(const std::string& word);

/// From a setting such as "Sample rate = 48 kHz" or "Delta_X".
struct StatedRate {
  std::optional<double> hertz;
  std::string doubt{};  ///< a note, should no times confirm it
};
StatedRate rate_in_header(const Layout& layout, char decimal);

/// Which of a table's columns hold the signal, and which its time.
struct Columns {
  /// A counter orders the rows, but gives no rate. A stamp is a date, a time of day or one of each,
  /// and a calendar has columns of numbers for the year, the month and perhaps the day and hour.
  enum class Form { none, counter, number, stamp, calendar };

  Form form = Form::none;
  std::vector<std::size_t> time{};
  Heading heading{};                  ///< of the time
  std::vector<std::size_t> signal{};  ///< several, if the series is wrapped
};

Columns choose_columns(const Layout& layout, const SignalRequest& request, SignalInfo& info);

}  // namespace cli
