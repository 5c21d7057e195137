// What the table reader guesses is confirmed by the data, noted or refused.
#include "tests/command/signals.hpp"

using namespace testing;

namespace {

std::string headed(const std::string& heading) { return table('"' + heading + "\",v\n", "T,X\n"); }

/// The tone about 1000, whose sum is 64000.
std::string raised(const std::string& heading, const std::string& lead = {}) {
  return table(heading, [&](int j, const std::string& /*x*/) {
    return lead + std::to_string(1000 + tone(j)) + '\n';
  });
}

void check_noted(const std::string& text, const std::string& words, double rate = 1,
                 const std::string& flags = {}) {
  INFO(text.substr(0, 100));
  const json found = spectrum_of(text, flags);
  check_tone(found, rate);
  CHECK(has_note(found, words));
}

}  // namespace

TEST_CASE("a heading yields a unit in silence only if it is understood") {
  for (const char* const heading : {"Time (MilliSeconds)", "sensor_time_ms", "t/ms", "Temps [ms]",
                                    "ms since 1970-01-01", "Tick time (ms) - 10x probe"}) {
    const json found = spectrum_of(headed(heading));
    check_tone(found, 1000);
    CHECK(found["notes"].empty());
  }
  check_table(headed("time_of_day_s"), 1);
  check_noted(headed("offset_us"), "\"offset_us\" has no known time unit", 1e6);
  for (const char* const heading : {"h (mm)", "min level", "Speed (m/s)"}) {
    check_noted(headed(heading), "--column");
  }
  for (const char* const heading :
       {"time_100ms", "Time (10 ms)", "time (ms x10)", "Time (centiseconds)", "t (ticks)",
        "Time [6 hours]", "time_15_min"}) {
    check_table_refused("has a factor that is not understood", headed(heading));
  }
}

TEST_CASE("cells may carry a unit or a currency") {
  check_table(table("Time,Var1\n", "T0 ms,X\n"), 100);
  CHECK(spectrum_of(table("t (s);v\n", "T;X mV\n", ','))["signal_unit"] == "mV");
  CHECK(spectrum_of("Time,v\n1 day,1\n2 days,2\n3 days,1\n4 days,2\n")["samples"] == 4);
  check_table(table("t (s),Price\n", "T,$X\n"), 1);
  check_table_refused(R"(2 "Price", 3 "Volume")", table("t,Price,Volume\n", "T,$X,5\n"));
  check_table_refused("has \"5 V\"", table("t,v\n", "T,X mV\n") + "64,5 V\n");
  check_table(table("seat,t (ms),v\n", "1A,T,X\n"), 1000, "Hz", "--column v");
}

TEST_CASE("a last row that looks like a total is dropped with a note") {
  for (const std::string& text :
       {raised("l,v\n", "a,") + "Total,1000\n", raised("l,v\n", "a,") + ",64000\n",
        raised("v\n") + "64000\n", raised("l,v\n", "a,") + "\nMean,1000\nStd Dev,0.7\n",
        table("t (s),v\n", "T,X\n") + ",0\n"}) {
    check_noted(text, "its last rows are passed over");
  }
  check_noted(raised("l,v\nTotal,64000\n", "a,"), "line 2 is taken for a total");
  for (const char* const label : {"avg,", "after 5 min,"}) {
    check_table(raised("l,v\n", label), 1, "per sample");
  }
  const json months = spectrum_of(table("Year,Jan,Jul,Annual\n", "T,X,X,7\n"), "--wrapped");
  CHECK(months["samples"] == 128);
  CHECK(has_note(months, "\"Annual\" is passed over"));
}

TEST_CASE("a first row that looks like a heading is dropped with a note") {
  check_noted(raised("0\n"), "\"0\" is taken for a heading");
  check_noted(table("64\n", "X\n"), "\"64\" is taken for a heading");
  CHECK(spectrum_of(raised("0\n"), "--skip 0")["samples"] == 65);
  CHECK(spectrum_of("0\n0.5\n1\n0.5\n0\n")["samples"] == 5);
}

TEST_CASE("what is passed over or assumed is noted") {
  check_noted(table("t (s),v,remark\n", "T,X,fine\n"), "3 \"remark\" is passed over");
  check_noted(table("Interval: 0.5\nv\n", "X\n"), "is taken in s or Hz", 2);
  check_noted(table("Rate: 5 mm/min\nv\n", "X\n"), "is not understood");
  check_noted(table("v\n", "X\n# checked\n"), "comments passed over");
  CHECK(has_note(spectrum_of("v\n1.250\n2.750\n1.250\n"), "--decimal"));
  check_table_refused("--decimal", "t\tv\n0\t1.078\n1\t925\n2\t1.185\n");
  check_table_refused("line 2 has no value", raised("l,v\nfirst,NaN\n", "a,"));
  check_table_refused("2 \"open\"", table("t (s),open\n", "T,true\n"));
}

TEST_CASE("a spreadsheet's hashes are a missing value, and a rule of hashes is none") {
  check_table_refused("line 4 has no value in column 1; --gaps", "v\n1\n2\n########\n4\n");
  CHECK(spectrum_of("v\n1\n2\n########\n4\n", "--gaps zero")["samples"] == 4);
  check_table(table("########\n# run 1\n########\n", "X\n") + "########\n", 1, "per sample");
}

TEST_CASE("settings are found among other words") {
  check_table(table("data.txt   1 channel (mono)\nSample Rate: 44100 Hz. Sample values on linear "
                    "scale.\nLength processed: 64 samples 0.00145 seconds.\n\n",
                    "X\n"),
              44100);
  check_table(table("Sampling Freq(Hz) 100Hz\n", "X\n"), 100);
  check_table(table("Sample rate: 48000,Channels: 1\nv\n", "X\n"), 48000);
}

TEST_CASE("text is decoded, --encoding overrides, and what is printed is UTF-8") {
  const std::string cyrillic = table("t (s),a,\xd2\xee\xea\n", "T,5,X\n");
  check_table(cyrillic, 1, "Hz", "--encoding cp1251 --column Ток");
  check_table_refused("\"\ufffd", cyrillic, "--encoding utf-8");
  check_table_refused("--encoding klingon", cyrillic, "--encoding klingon");
  std::string long_name;
  for (int i = 0; i < 400000; ++i) long_name += "µ";
  CHECK(spectrum_of(table("t (s),a" + long_name + '\n', "T,X\n"))["signal"] ==
        "column \"a" + long_name.substr(0, 2 * 59) + "...\"");
  if (!was_built_with("MAGIC")) return;
  const std::string french = table("t (\xb5s);a;Temp\xe9rature\r\n", "T;5;X\r\n", ',');
  check_noted(french, "Windows-1252", 1e6, "--column Température");
  check_table(french, 1e6, "Hz", "--column Temp\xe9rature");
  check_table(table("t (\xb5s),v\n", "T,X\n") + std::string(5000, '\0'), 1e6);
}

TEST_CASE("--preview shows how a file was understood, even one that is refused") {
  const std::string text = table("Rig 7\nTime (ms);a;b (g)\n", "T;5;X\n", ',');
  const json shown = spectrum_of(text, "--preview --column b");
  CHECK(shown["skipped"] == "2 lines");
  CHECK(shown["time"] == "1 \"Time (ms)\"");
  CHECK(shown["rate"] == "1000 Hz");
  CHECK(shown["first samples"] == "0, 0.707107, 1, 0.707107, 0");
  const Folder folder;
  const Outcome refused = run("spectrogram --preview " + folder.write("rig.csv", text));
  CHECK(refused.status == 1);
  CHECK(refused.out.find("2 \"a\", 3 \"b (g)\"") != std::string::npos);
}

TEST_CASE("a table of many batches keeps its rows in order, and their numbers") {
  constexpr int rows = 100000;
  for (const std::string end : {"\n", "\r", "\r\r\n", ",\"a\r\nb\"\r\n"}) {
    std::string text = "t (ms),v,remark\n";
    for (int j = 0; j < rows; ++j) text += std::to_string(j) + ',' + std::to_string(tone(j)) + end;
    const json found = spectrum_of(text);
    CHECK(found["samples"] == rows);
    check_peak(found, 125, 0.5 / (1.5 * 1000 / 4096));
    const int line = 2 + rows * (end.size() > 1 ? 2 : 1);
    check_table_refused("line " + std::to_string(line) + " has \"x\"", text + "100000,x\n");
  }
}

TEST_CASE("a table that is too long for memory is set aside whole" * doctest::test_suite("slow")) {
  std::string text;
  for (int j = 0; j < 1300000; ++j) text += std::array{"0\n", "1\n", "0\n", "-1\n"}[j % 4];
  const json found = spectrum_of(text);
  CHECK(found["samples"] == 1300000);
  check_peak(found, 0.25, 0.5 / (1.5 / 4096));
}
