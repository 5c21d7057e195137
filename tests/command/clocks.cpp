// Times as loggers really write them: jittered, drifting, rounded, and with rows lost.
#include <iomanip>
#include <random>

#include "tests/command/signals.hpp"

using namespace testing;

namespace {

/// Row `j` has the tone's sample `j` at `time(j)` seconds, and is lost if that is NaN.
std::string log_of(int rows, int decimals, const std::function<double(int)>& time) {
  std::ostringstream text;
  text << "time (s),v\n" << std::fixed;
  for (int j = 0; j < rows; ++j) {
    if (const double seconds = time(j); !std::isnan(seconds)) {
      text << std::setprecision(decimals) << seconds << ',' << std::setprecision(4) << tone(j)
           << '\n';
    }
  }
  return text.str();
}

void check_peak_near(const json& found, double frequency) {
  CHECK(found["peaks"][0]["frequency"].get<double>() == doctest::Approx(frequency).epsilon(0.01));
}

void check_mean_rate(const std::string& text, int rows, double rate) {
  const json found = spectrum_of(text);
  CHECK(found["samples"] == rows);
  check_peak_near(found, rate / 8);
  CHECK(has_note(found, "their mean gives the rate"));
}

/// It is refused at that line, and each flag that the refusal offers finds the tone.
void check_advice(const std::string& text, int line, double rate, int flags) {
  const Folder folder;
  const std::string spectrum = "spectrum " + folder.write("log.csv", text) + ' ';
  const std::string error = run(spectrum).error;
  INFO(error);
  CHECK(error.find("unevenly at line " + std::to_string(line) + ',') != std::string::npos);
  for (std::size_t at = 0; (at = error.find("; --", at)) != std::string::npos; --flags) {
    at += 2;
    const std::size_t end = error.find(' ', error.find(' ', at) + 1);
    check_peak_near(answer(spectrum + error.substr(at, end - at)), rate / 8);
  }
  CHECK(flags == 0);
}

}  // namespace

TEST_CASE("jittered, late and drifting times are read at their mean rate") {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> jitter(-0.4, 0.4);
  for (const int rows : {512, 10000}) {
    check_mean_rate(log_of(rows, 6, [&](int j) { return (j + jitter(random)) / 100; }), rows, 100);
    check_mean_rate(
        log_of(rows, 6, [](int j) { return (j + std::max(3 - j % 97, 0) * 0.99) / 100; }), rows,
        100);
    check_mean_rate(
        log_of(rows, 6, [&](int j) { return (j + 0.004 * std::abs(j - rows / 2)) / 100; }), rows,
        100);
  }
  check_mean_rate(log_of(10000, 6, [](int j) { return (j - j % 10 * 0.98) / 100; }), 10000, 100);
}

TEST_CASE("rounded times are read at their mean rate, however coarse they are") {
  for (const double rate : {300.0, 800.0, 980.0, 1020.0, 2500.0, 44100.0}) {
    INFO(rate);
    check_mean_rate(log_of(4096, 3, [&](int j) { return j / rate; }), 4096, rate);
  }
  CHECK(has_note(spectrum_of(log_of(512, 0, [](int j) { return j / 7.3; })), "may go unseen"));
}

TEST_CASE("a lost row is caught under jitter and rounding, and the advice finds the tone") {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> jitter(-0.2, 0.2);
  // The second lies where one block of steps meets the next.
  for (const int lost : {20, 4080, 9998}) {
    const auto without = [&](int decimals, const std::function<double(int)>& time) {
      return log_of(10000, decimals, [&](int j) { return j == lost ? NAN : time(j); });
    };
    check_advice(without(2, [](int j) { return j / 100.0; }), lost + 2, 100, 2);
    check_advice(without(6, [&](int j) { return (j + jitter(random)) / 100; }), lost + 2, 100, 2);
    check_advice(without(3, [](int j) { return j / 300.0; }), lost + 2, 300, 2);
  }
}

TEST_CASE("only advice that gives the right result is offered") {
  check_advice(log_of(2000, 4, [](int j) { return j % 10 == 5 ? NAN : j / 100.0; }), 7, 100, 1);
  check_advice(log_of(2000, 2, [](int j) { return j / 100.0 + (j < 1000 ? 0 : 600); }), 1002, 100,
               1);
  check_advice(log_of(2000, 2, [](int j) { return j % 1000 / 100.0; }), 1002, 100, 1);
  check_advice(log_of(2000, 2, [](int j) { return (j - (j > 20 ? 1 : 0)) / 100.0; }), 23, 100, 1);
  check_table_refused("no one --rate fits",
                      log_of(2000, 4, [](int j) { return j + std::max(j - 1000, 0) / 4.0; }));
  check_table_refused("never changes", log_of(64, 0, [](int j) { return j / 1e3; }));
  check_table_refused("series that take turns", table("t,sensor,v\n", "T,a,X\nT,b,5\n"));
}

TEST_CASE("many lost rows do not pass for rounding or for bursts") {
  std::mt19937 random(3);
  const auto thinned =
      log_of(2000, 2, [&](int j) { return random() % 10 == 0 && j % 1999 != 0 ? NAN : j / 100.0; });
  CHECK(spectrum_of(thinned, "--gaps interpolate")["samples"] == 2000);
  check_table_refused("unevenly",
                      log_of(2000, 2, [](int j) { return j % 50 < 10 ? j / 100.0 : NAN; }));
  check_table_refused("unevenly", table("index,v\n", [](int j, const std::string& x) {
                        return std::to_string(j + j / 8) + ',' + x + '\n';
                      }));
}

TEST_CASE("--gaps fills lost rows where they belong") {
  const json found =
      spectrum_of("t (s),v\n0,0\n1,2\n2,4\n4,8\n5,1\n6,3\n7,5\n9,1\n", "--gaps interpolate");
  CHECK(found["peaks"] == spectrum_of("0\n2\n4\n6\n8\n1\n3\n5\n3\n1\n")["peaks"]);
  CHECK(has_note(found, "2 missing values"));
}

TEST_CASE("times keep the digits that a double loses, and a counter may start again") {
  check_table(table("timestamp,v\n",
                    [](int j, const std::string& x) {
                      return std::to_string(1700000000000000000 + 100 * j) + ',' + x + '\n';
                    }),
              1e7);
  check_table(table("time (s),v\n",
                    [](int j, const std::string& x) {
                      return "1700000000.00000" + std::to_string(1000 + j) + ',' + x + '\n';
                    }),
              1e9);
  const auto counted = [](int lost) {
    return table("%Sample Rate = 250 Hz\nSample Index,v\n", [&](int j, const std::string& x) {
      return j == lost ? "" : std::to_string(j % 16) + ',' + x + '\n';
    });
  };
  check_table(counted(-1), 250);
  check_table_refused("unevenly at line 23, after 1 lost", counted(20));
}
