// CSV as spreadsheets, oscilloscopes and loggers write it.
#include <chrono>
#include <iomanip>

#include "tests/command/signals.hpp"

using namespace testing;

namespace {

/// Rows `seconds` apart from 28 December 1999, 23:50, with their times as `strftime` writes them.
std::string dated(const std::string& heading, const char* format, std::time_t seconds) {
  return table(heading, [&](int j, const std::string& value) {
    const std::time_t time = 946425000 + j * seconds;
    std::ostringstream row;
    row << std::put_time(std::gmtime(&time), format) << ',' << value << '\n';
    return row.str();
  });
}

std::string utf16(const std::string& text, bool big_endian) {
  std::string bytes = bytes_of(u'\ufeff', big_endian);
  for (const unsigned char c : text) bytes += bytes_of<char16_t>(c, big_endian);
  return bytes;
}

}  // namespace

TEST_CASE("a table gives the same spectrum however it was saved") {
  const std::string plain = table("time (ms),volts\n", "T,X\n");
  for (const std::string& text :
       {plain, utf16(plain + '\x1a', false), utf16(plain, true),
        utf16(table("t (\xb5s),v\n", "T000,X\n"), false).substr(2),
        table("t_ms,site,v\n,,-\n", "T,a,X\n"),
        table("\xef\xbb\xbf\"t, ms\",\"v\"\r\n", "\"T\",\"X\",\r\n"),
        table("Time [ms];v\r", "T;X\r\r", ','), table("t_ms,v\n", "T,\"X\"\n", ','),
        table("sep=|\nt_ms|v\n", "T|X\n"), table("# a logger\n\ntimeMs\tv\n", " T \t X \n"),
        table("% Time (ms)   Level (V)\n", "  T   X\n", ','),
        table("Run 7\n2024\n,,\nTime,Level,Remark\nms,V,\n", "T,X,fine\n,,\n") +
            "Total,0\nEnd of data\n",
        table("\"Time\n(ms)\",v\n-,-\n", "T, X\n"), table(",v,time (ms)\n", "T,X,T\n"),
        table("Time (\xb5s),v\n", "T000,X\n")}) {
    check_table(text, 1000);
  }
}

TEST_CASE("a lone column has no rate unless one is given") {
  for (const std::string& text : {table("", "X\n"), table("Title\nvolts\n(V)\n", "X\r\n"),
                                  table("volts\n", "X\n", ','), table(",0\n", "T,X\n")}) {
    check_table(text, 1, "per sample");
    check_table(text, 50, "Hz", "--rate 50");
  }
  const Folder folder;
  CHECK(run("spectrum " + folder.write("bare.csv", table("", "X\n"))).out.find("no sample rate") !=
        std::string::npos);
}

TEST_CASE("the rate comes from a header's settings") {
  check_table(table("Sample rate: 48 kHz\nv\n", "X\n"), 48000);
  check_table(table("# fs = 48,000\n", "X\n"), 48000);
  check_table(table("Sampling Rate,2.5,MSa/s\nGain,3\nSample,CH1\n", "T,X\n"), 2.5e6);
  check_table(table("X,CH1,Start,Increment,\nSequence,Volt,-1e-3,5e-7,\n", "T,X,\n"), 2e6);
  check_table(table("Channels\t1\nDelta_X\t0,25\nX_Value\tF\tComment\n", "\tX\n", ','), 4);
  check_table(
      table("",
            [](int j, const std::string& x) {
              return (j == 1 ? "Sample Interval,2e-3,," : (j == 0 ? "Source,CH1,," : ",,,")) +
                     std::to_string(j * 2e-3) + ',' + x + '\n';
            }),
      500);
  CHECK(spectrum_of(table("Rate,10\nt (ms),v\n", "T,X\n"))["notes"][0] ==
        "its header gives the rate 10 Hz, but its times disagree, so they are used");
}

TEST_CASE("a setting's unit is read, and one that is not understood gives no rate") {
  for (const auto& [setting, rate] :
       std::vector<std::pair<std::string, double>>{{"Sample Rate,1ms", 1000},
                                                   {"Sample rate: 10 s", 0.1},
                                                   {"Rate = 6 samples/min", 0.1},
                                                   {"Sample rate: 500 mHz", 0.5},
                                                   {"sample_rate_khz,2", 2000},
                                                   {"Sample rate (mHz): 200", 0.2},
                                                   {"Sample interval: 2 (ms)", 500},
                                                   {"Sample rate (CH1): 100 Hz", 100},
                                                   {"Interval (ms):,4", 250}}) {
    check_table(table(setting + "\nv\n", "X\n"), rate);
  }
  check_table(table("Abtastrate;48.000 Hz\nv;\n", "X;\n", ','), 48000);
  check_table(table("\"X\";\"v\";\"Increment\"\n\"\";\"\";\"\"\n\"Sequence\";\"Volt\";\"0,5\"\n",
                    "T;X\n", ','),
              2);
  for (const std::string setting : {"Rate: 5 mm/min", "Sample interval: 1/1000 s"}) {
    check_table(table(setting + "\nv\n", "X\n"), 1, "per sample");
  }
  check_table(table("Rate: 5\ntime,v\n", "T0,X\n"), 0.1);
  check_table(table("Rate: 100\ntime,v\n", "T0,X\n"), 100);
}

TEST_CASE("a time's unit is the first that its heading names") {
  check_table(table("Seconds of day,v\n", "T,X\n"), 1);
  check_table(table("time (ms since start of day),v\n", "T,X\n"), 1000);
  check_table(table("Day of year,v\n", "T,X\n"), 1, "per day");
  check_table(table("# time(ms),v\n", "T X\n"), 1000);
  check_table(table("# Time in ms   Level in V\n", "T X\n"), 1000);
  check_table(dated("Time (mm:ss),v\n", "%M:%S", 2), 0.5);
  check_table(dated("t,v\n", "0 days %H:%M:%S", 2), 0.5);
  check_table(dated("year,month,day,hour,v\n", "%Y,%m,%d,%H", 3600), 1.0 / 3600);
  check_table_refused("has a factor", table("Time (1/100 s),v\n", "T,X\n"));
  check_table_refused("runs backwards", dated("date,v\n", "%F", -86400));
}

TEST_CASE("a name chooses the column that it stands for, or none") {
  check_table(table("\"t\" \"a\" \"b\"\n", "\"T\" T0 5 X\n"), 0.1, "Hz", "--column b");
  check_table(table("# Time s  X  Y\n", "T X 5\n"), 1, "Hz", "--column X");
  check_table_refused("no column is", table("# Time s X Y\n", "T X 5\n"), "--column X");
  check_table(table("time (s),100,200\n", "T,5,X\n"), 1, "Hz", "--column 200");
  CHECK(spectrum_of(table("x-axis,1,2\nsecond,Volt,Volt\n", "T,X,5\n"), "--column 2")["notes"]
            .size() == 1);
  check_table(table("0,1,2\n", "T,5,X\n"), 1, "per sample", "--column 3");
  check_table(table("Time (s),Voltage,Temp\n", "T,XV,21.5\n"), 1, "Hz", "--column Voltage");
  CHECK(spectrum_of("Level\n300,12\n305,71\n311,07\n316,07\n")["unit"] == "per sample");

  std::string names = "t";
  std::string row = "T";
  for (int i = 1; i < 3000; ++i) {
    names.append(",c").append(std::to_string(i));
    row += i == 2500 ? ",X" : ",1";
  }
  check_table(table(names + '\n', row + '\n'), 1, "Hz", "--column c2500");
}

TEST_CASE("dates and years give frequencies per year, and times of day give hertz") {
  constexpr std::time_t day = 86400;
  for (const char* const format :
       {"%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%y", "%d-%b-%y", "\"%B %d, %Y\""}) {
    check_table(dated("date,v\n", format, 7 * day), 365.25 / 7, "per year");
  }
  for (const char* const format :
       {"%Y-%m-%dT%H:%M:%S.500Z", "%Y-%m-%d %H:%M:%S+01:00", "%m/%d/%Y %I:%M:%S %p", "%H:%M:%S",
        "%d.%m.%Y,%H:%M:%S", "%s", "%s000"}) {
    check_table(dated("", format, 20), 0.05);
  }
  const auto monthly = [](const std::string& heading, const char* between) {
    return table(heading, [&](int j, const std::string& x) {
      return std::to_string(1990 + j / 12) + between + std::to_string(1 + j % 12) + ',' + x + '\n';
    });
  };
  check_table(monthly("month,v\n", "-"), 12, "per year");
  check_table(table("date,v\n",
                    [](int j, const std::string& x) {
                      return std::to_string(199001 + j / 12 * 100 + j % 12) + ',' + x + '\n';
                    }),
              12, "per year");
  check_table(table("decimal date,v\n",
                    [](int j, const std::string& x) {
                      return std::to_string(1990 + j / 4.0) + ',' + x + '\n';
                    }),
              4, "per year");
  check_table(monthly("Year,Month,v\n", ","), 12, "per year");
  for (const std::string heading : {"YEAR,v\n", ""}) {
    check_table(table(heading,
                      [](int j, const std::string& x) {
                        return std::to_string(1900 + j) + ',' + x + '\n';
                      }),
                1, "per year");
  }
  check_table(
      table("date,v\n",
            [](int j, const std::string& x) { return std::to_string(45000 + j) + ',' + x + '\n'; }),
      365.25, "per year");
  check_table_refused("day or the month", "date,v\n01/01/2024,1\n01/02/2024,2\n01/03/2024,1\n");
}

TEST_CASE("thousands are told from decimals, or the doubt is named") {
  const auto counts = [](const std::string& before, const std::string& after) {
    return table("t (s);v\n", [&](int j, const std::string& /*x*/) {
      return std::to_string(j) + ';' + (j % 8 < 4 ? before : after) + '\n';
    });
  };
  const json plain = spectrum_of(counts("1250", "750"))["peaks"];
  CHECK(spectrum_of(counts("1.250,0", "750,0"))["peaks"] == plain);
  CHECK(spectrum_of(counts("1,250.0", "750.0"))["peaks"] == plain);
  CHECK(spectrum_of(counts("1 250", "750"))["peaks"] == plain);
  CHECK(spectrum_of(counts("1.250", "750"), "--decimal comma")["peaks"] == plain);
  check_table_refused("--decimal", counts("1.250", "750"));
  check_table_refused("has another decimal mark", counts("1.5", "2,5"));
  check_table_refused("--decimal comma", table("", "X\n", ','));
  check_table(table("", "X\n", ','), 1, "per sample", "--decimal comma");
}

TEST_CASE("several signal columns are listed, and one is chosen by name or number") {
  const std::string two = table("t,a,Level (V)\n", "T,5,X\n");
  check_table_refused(R"x(2 "a", 3 "Level (V)"); choose one with --column)x", two);
  check_table_refused("no column is \"c\"", two, "--column c");
  check_table_refused("several columns are \"v\"", table("t,v,v\n", "T,5,X\n"), "--column v");
  for (const std::string flags :
       {"--column 'Level (V)'", "--column level", "--column 3", "--channel 2"}) {
    check_table(two, 1, "Hz", flags);
  }
  CHECK(spectrum_of(two, "--column a")["peaks"].empty());
}

TEST_CASE("a missing value is named by its line, and --gaps fills it") {
  const auto power = [](const std::string& text, const std::string& flags = {}) {
    return spectrum_of(text, flags)["peaks"];
  };
  const std::string gapped = "t,v\n0,\n1,2\n2,NaN\n3,#N/A\n4,8\n5,1\n6,\n";
  check_table_refused("line 2 has no value in column 2; --gaps", gapped);
  CHECK(power(gapped, "--gaps interpolate") == power("2\n2\n4\n6\n8\n1\n1\n"));
  CHECK(power(gapped, "--gaps zero") == power("0\n2\n0\n0\n8\n1\n0\n"));
  CHECK(spectrum_of(gapped, "--gaps zero")["notes"].back() == "4 missing values taken as zero");

  const std::string lone = "v\n1\n\n3\n0\n";
  CHECK(spectrum_of(lone)["notes"][1].get<std::string>().starts_with("1 empty row passed over"));
  CHECK(power(lone, "--gaps interpolate") == power("1\n2\n3\n0\n"));
  check_table_refused("line 3 has no value", "v\n1\n\"\"\n3\n0\n");
}

TEST_CASE("a faulty table is refused with the cause, and the flag that settles it") {
  const std::string plain = table("t,v\n", "T,X\n");
  check_table_refused("unevenly at line 66, after 1 lost; --gaps", plain + "65,0\n");
  check_table_refused("line 66, where it stops or goes back; --rate 1 ", plain + "63,0\n");
  CHECK(spectrum_of(plain + "65,0\n", "--rate 2")["samples"] == 65);
  check_table_refused("drifts", table("t,v\n", [](int j, const std::string& x) {
                        return std::to_string(j + j * j / 200.0 / 2) + ',' + x + '\n';
                      }));
  check_table_refused("line 66 has \"restart\"", plain + "restart\n64,0\n");
  check_table_refused("line 2 has \"about 1.5\"", table("v\nabout 1.5\n", "X\n"));
  check_table_refused("line 2 has \"ERR\"", table("t,v\n-1,ERR\n", "T,X\n"));
  check_table_refused("line 66 has \"inf\"", plain + "64,inf\n");
  check_table_refused("named as a time", table("time,v\n", "T past noon,X\n"));
  check_table_refused("look like a time", table("time,v\n", "T,\n"));
  check_table_refused("at least 2 samples", "v\n1\n");
  check_table_refused("no column of numbers", "t,v\n");
  check_table_refused("empty", "");
  check_table_refused("UTF-16", utf16(plain, false).substr(2) + '1');
  check_table_refused("quote is still open", table("t,\"v\n", "T,X\n"));
  check_table_refused("longer than 1 MiB", std::string(2 << 20, '1'));
  check_table(table("1,2\n3,4\n", "T,X\n"), 1, "per sample", "--skip 2");
}

TEST_CASE("what the fuzzer found is read or refused, never fatal") {
  const Folder folder;
  folder.write("x.sigmf-data", std::string(100, '1'));
  for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/fuzz/inputs"))) {
    // The first byte chooses the flags, as in tests/fuzz/readers.cpp.
    const std::string bytes = contents_of(entry.path());
    std::string arguments =
        "spectrum " + folder.write((bytes[0] & 3) == 3 ? "x.sigmf-meta" : "x", bytes.substr(1));
    arguments += std::array{"", " --channel 2", " --column v", ""}[bytes[0] & 3];
    for (int bit = 4; const char* const flag :
                      {" --gaps interpolate", " --rate 1", " --allow-truncated", " --wrapped"}) {
      arguments += (bytes[0] & std::exchange(bit, 2 * bit)) != 0 ? flag : "";
    }
    const Outcome outcome = run(arguments);
    INFO(entry.path().string() << ": " << outcome.error);
    CHECK((outcome.status == 0 || outcome.error.starts_with("crossfft: ")));
    CHECK(outcome.error.find("Sanitizer") == std::string::npos);
  }
}
