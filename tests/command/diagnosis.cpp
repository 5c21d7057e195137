// Amplitudes, bands, envelopes and responses, of signals whose answers are known.
#include <numbers>
#include <random>

#include "tests/command/signals.hpp"

using namespace testing;

namespace {

constexpr double full_turn = 2 * std::numbers::pi;

doctest::Approx within(double value, double part) {
  return doctest::Approx(value).scale(0).epsilon(part);
}

double number(const json& value) { return value.get<double>(); }

/// `sample` is given each number's place in the file.
std::string saved(const Folder& folder, int count, const std::function<double(int)>& sample,
                  int channels = 1) {
  std::string bytes;
  for (int j = 0; j < count * channels; ++j) bytes += bytes_of(sample(j));
  return folder.write("signal.npy",
                      npy("<f8", std::to_string(count) + ", " + std::to_string(channels), bytes));
}

}  // namespace

TEST_CASE("a tone between bins has its own frequency and amplitude, and leaves no ghost at bin 1") {
  const Folder folder;
  const std::string spectrum = "spectrum --rate 48000 " + saved(folder, 48000, [](int j) {
                                 return std::sin(full_turn * 85.5 * j / 4096) +
                                        0.001 * std::sin(full_turn * 5000 * j / 48000);
                               });
  const json found = answer(spectrum);
  CHECK(number(found["peaks"][0]["refined_frequency"]) == within(1001.953125, 1e-7));
  CHECK(number(found["peaks"][0]["amplitude"]) == within(1, 1e-5));
  CHECK(number(found["peaks"][1]["refined_frequency"]) == within(5000, 1e-6));
  CHECK(number(found["peaks"][1]["amplitude"]) == within(0.001, 1e-3));
  CHECK(number(answer(spectrum + " --window flat_top")["peaks"][1]["frequency"]) ==
        within(5000, 0.01));
  CHECK(found["bin_width"] == 11.71875);
  CHECK(number(found["rms"]) == within(std::sqrt(0.5), 1e-4));
  CHECK(found["signal_unit"] == "");
}

TEST_CASE("that holds under every window, on either side of a bin, and for IQ") {
  const Folder folder;
  for (const double bins : {100.0, 100.2, 99.6, 511.7}) {
    const std::string file = saved(
        folder, 4096,
        [&](int j) { return 3 * std::cos(full_turn * (bins * (j >> 1) / 1024 + (j % 2) / 4.0)); },
        2);
    for (const char* const window :
         {"rectangular", "hamming", "blackman", "flat_top", "kaiser:12"}) {
      INFO(bins, window);
      const json peak = answer("spectrum --iq --rate 1024 --segment 1024 --detrend none " + file +
                               " --window " + window)["peaks"][0];
      CHECK(number(peak["refined_frequency"]) == within(-bins, 1e-5));
      CHECK(number(peak["amplitude"]) == within(3, 1e-4));
    }
  }
}

TEST_CASE("each scaling goes to the outputs, while the answer keeps the density") {
  const Folder folder;
  const std::string input = folder.write("tone.csv", table("t (ms),v (mV)\n", "T,X\n"));
  const std::string out = folder / "out.npy";
  const std::string usual = input + " --gain -2 --unit g --band 100:200 -o " + out + " --scaling ";
  for (const auto& [name, value] : {std::pair{"density", 2 / (1.5 * 1000 / 64)},
                                    {"power", 2.0},
                                    {"amplitude", 2.0},
                                    {"rms", std::sqrt(2.0)}}) {
    const std::string flags = usual + name;
    const json found = answer("spectrum " + flags);
    check_tone(found, 1000, 2);
    CHECK(found["signal_unit"] == "g");
    CHECK(number(found["band_rms"]) == within(std::sqrt(2.0), 1e-5));
    const auto rows = numbers_in_npy<double>(out, "(6, 2");
    CHECK(rows.at(2) == 125);
    CHECK(rows.at(3) == within(value, 1e-5));
    CHECK(answer("spectrogram " + flags)["first_frequency"] == 109.375);
    CHECK(numbers_in_npy<double>(out, "(1, 6").at(1) == within(value, 1e-5));
  }
  const std::string nyquist = saved(folder, 64, [](int j) { return j % 2 == 0 ? 5 : -5; });
  CHECK(number(answer("spectrum " + nyquist)["peaks"][0]["amplitude"]) == within(5, 1e-9));
}

TEST_CASE(
    "a median passes over a burst, a maximum holds it, and a part of the signal can avoid it") {
  const Folder folder;
  const std::string spectrum = "spectrum --rate 8 --segment 128 " + saved(folder, 2048, [](int j) {
                                 return std::sin(full_turn * j / 8) +
                                        (j / 128 == 2 ? 20 * std::sin(full_turn * j * 3 / 8) : 0);
                               });
  const json median = answer(spectrum + " --average median");
  check_peak(median, 1, 7.52216);
  CHECK(number(median["peaks"][0]["amplitude"]) == within(1, 1e-6));
  CHECK(answer(spectrum)["peaks"][0]["frequency"] == 3);
  check_peak(answer(spectrum + " --average max"), 3, 200 / (1.5 / 16));
  const json part = answer(spectrum + " --start 48 --duration 64 --overlap 75%");
  check_peak(part, 1, 0.5 / (1.5 / 16));
  CHECK(part["samples"] == 512);
  CHECK(part["segments"] == 13);
  CHECK(answer(spectrum + " --start 200 --duration 100")["notes"][0] ==
        "the signal ends after 56 s of the --duration");
}

TEST_CASE("a fitted line takes a drift away") {
  const Folder folder;
  const std::string spectrum = "spectrum --rate 64 --segment 64 " + saved(folder, 640, [](int j) {
                                 return j + std::cos(full_turn * j / 4);
                               });
  CHECK(answer(spectrum)["peaks"][0]["frequency"] == 1);
  CHECK(answer(spectrum + " --detrend linear")["peaks"][0]["frequency"] == 16);
}

TEST_CASE("the envelope's spectrum shows a modulation, whatever the offset") {
  const Folder folder;
  const std::string spectrum =
      "spectrum --rate 4096 " + saved(folder, 8192, [](int j) {
        return 9.81 +
               2 * (1 + 0.25 * std::cos(full_turn * 37 * j / 4096)) * std::sin(full_turn * j / 4);
      });
  for (const char* const flag :
       {" --envelope", " --envelope-band 900:1100", " --envelope --envelope-band 900:"}) {
    const json found = answer(spectrum + flag);
    CHECK(found["peaks"][0]["frequency"] == 37);
    CHECK(number(found["peaks"][0]["amplitude"]) == within(0.5, 1e-6));
  }
}

TEST_CASE("the demo's bearing fault shows in the envelope, and not in the plain spectrum") {
  const Folder folder;
  const std::string file = folder / "gearbox.csv";
  REQUIRE(std::system(
              ("LC_ALL=C awk -f " + source_path("examples/gearbox.awk") + " >" + file).c_str()) ==
          0);
  const json plain = answer("spectrum --peaks 20 " + file);
  for (const json& peak : plain["peaks"]) CHECK(std::abs(number(peak["frequency"]) - 107.3) > 10);
  const json found = answer("spectrum --envelope-band 3000:4600 " + file);
  CHECK(number(found["peaks"][0]["refined_frequency"]) == within(107.3, 2e-3));
  CHECK(number(found["peaks"][1]["refined_frequency"]) == within(214.6, 2e-3));
}

TEST_CASE("a response finds a resonance once, with its gain and phase, also through a pipe") {
  const Folder folder;
  const double pole = 0.95;
  const double angle = full_turn / 8;
  std::mt19937 random(1);
  std::normal_distribution noise;
  std::array<double, 3> state{};
  const std::string file = saved(
      folder, 100000,
      [&](int j) {
        if (j % 2 == 0) return state[0] = noise(random);
        state[2] = std::exchange(
            state[1], state[0] + 2 * pole * std::cos(angle) * state[1] - pole * pole * state[2]);
        return state[1] + 0.5 * noise(random);
      },
      2);
  const std::string flags =
      " --rate 1024 --segment 1024 --reference 1 --column 2 --reference-gain 4 --reference-unit N";
  const json found = answer("response " + file + flags + " -o " + folder / "out.npy");
  REQUIRE(found["peaks"].size() == 1);
  const json& peak = found["peaks"][0];
  CHECK(number(peak["frequency"]) == within(128, 0.02));
  const c128 delay = std::polar(1.0, -full_turn * number(peak["frequency"]) / 1024);
  const c128 exact =
      0.25 / (1.0 - 2 * pole * std::cos(angle) * delay + pole * pole * delay * delay);
  CHECK(number(peak["gain"]) == within(std::abs(exact), 0.02));
  CHECK(std::abs(number(peak["phase"]) - std::arg(exact) * 360 / full_turn) < 1.5);
  CHECK(number(peak["coherence"]) == within(1, 0.02));
  CHECK(found["reference_unit"] == "N");
  CHECK(numbers_in_npy<double>(folder / "out.npy", "(513, 4")
            .at(4 * peak["frequency"].get<std::size_t>() + 1) == peak["gain"]);
  const std::string pipe = folder / "pipe";
  REQUIRE(std::system(("mkfifo " + pipe + "; cat " + file + " >" + pipe + " &").c_str()) == 0);
  CHECK(answer("response " + pipe + flags)["peaks"] == found["peaks"]);
}

TEST_CASE("unrelated noises have no resonances at any overlap, and few segments get a warning") {
  const Folder folder;
  std::mt19937 random(2);
  std::normal_distribution noise;
  const std::string response = "response --rate 1 --reference 1 --channel 2 --segment 256 " +
                               saved(
                                   folder, 20000, [&](int /*j*/) { return noise(random); }, 2);
  for (const char* const overlap : {" --overlap 0", " --overlap 90%"}) {
    CHECK(answer(response + overlap)["peaks"].empty());
  }
  CHECK(answer(response + " --duration 1000")["notes"][0].get<std::string>().starts_with(
      "with so few"));
}

TEST_CASE("a constant has no peaks, and columns named Q and I may stand in that order") {
  const Folder folder;
  CHECK(answer("spectrum " + saved(folder, 1000, [](int /*j*/) { return 0.1; }))["peaks"].empty());
  const std::string turning = table("t,Q,I\n", [](int j, const std::string& x) {
    return std::to_string(j) + ',' + x + ',' + std::to_string(tone(j + 2)) + '\n';
  });
  CHECK(answer("spectrum --iq " + folder.write("iq.csv", turning))["peaks"][0]["frequency"] ==
        0.125);
}

TEST_CASE("a unit is taken from a header only if it is labelled so, or well known") {
  const Folder folder;
  for (const auto& [header, unit] :
       std::vector<std::pair<std::string, std::string>>{{"t,a (m/s^2)\n", "m/s^2"},
                                                        {"t,p [kPa]\n", "kPa"},
                                                        {"t,x\ns,mm/s\n", "mm/s"},
                                                        {"Y_Unit_Label,furlong\nt,x\n", "furlong"},
                                                        {"t,level (left)\n", ""},
                                                        {"t,V(a)\n", ""},
                                                        {"t,g\n", ""}}) {
    const json found = answer("spectrum " + folder.write("tone.csv", table(header, "T,X\n")));
    CHECK(found["signal_unit"] == unit);
  }
}

TEST_CASE("a wrapped table is one series, whose last line alone may be short") {
  const Folder folder;
  const auto wrapped = [&](const std::string& heading, bool is_dated) {
    return "spectrum --wrapped " +
           folder.write(
               "series.csv", table(heading, [&](int j, const std::string& x) {
                 return (is_dated && j % 6 == 0 ? std::to_string(1950 + j / 6) + ',' : "") + x +
                        (j % 6 == 5 ? '\n' : ',');
               }));
  };
  check_tone(answer(wrapped("", false) + " --rate 50"), 50);
  check_tone(answer(wrapped("year,a,b,c,d,e,f\n", true)), 6, 1, "per year");
  const std::string holed =
      "spectrum --wrapped " + folder.write("holed.csv", "5,1,7\n3,2\n4,9,1\n2,6,2\n8,1,3\n");
  check_fails(1, "line 2 has no value in column 3", holed);
  CHECK(answer(holed + " --gaps zero")["samples"] == 15);
  CHECK(answer("spectrum --wrapped " +
               folder.write("rising.csv", "1,2\n3,4\n9,9\n10,12\n30,31\n"))["samples"] == 10);
}

TEST_CASE("in the terminal each of ten close peaks has its number to itself") {
  const Folder folder;
  const std::string file = saved(folder, 4096, [](int j) {
    double sum = 0;
    for (int k = 0; k < 10; ++k) sum += (20 - k) * std::sin(full_turn * (1000 + 10 * k) * j / 4096);
    return sum;
  });
  for (const char* const axes : {"", " --band 0.24:0.27 --linear", " --log-frequency"}) {
    const std::string out = run("spectrum --peaks 10 " + file + axes).out;
    const std::size_t start = out.find('\n', out.find("\ndensity") + 1);
    std::istringstream marks(out.substr(start, out.rfind('\n', out.find('|')) - start));
    std::vector<int> numbers{std::istream_iterator<int>(marks), {}};
    std::ranges::sort(numbers);
    CHECK(numbers == std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
  }
}

TEST_CASE("a wrong setting is refused by its flag, with what would be right") {
  const Folder folder;
  const std::string file = folder.write("tone.csv", table("t (ms),v,flat\n", "T,X,1\n"));
  const std::string spectrum = "spectrum --column v " + file;
  for (const auto& [flags, words] : std::vector<std::pair<std::string, std::string>>{
           {" --band 200:100", "--band is \"200:100\", but must be two rising"},
           {" --band 100", "such as 10:1000"},
           {" --band 600:900", "--band must hold at least 2 bins, which lie from 0 to 500 Hz"},
           {" --envelope-band 100:600", "--envelope-band must lie within 0 to 500 Hz"},
           {" --envelope-band 100:101", "--envelope-band must be at least 31.25 Hz wide"},
           {" --overlap 100%", "such as 75%"},
           {" --overlap 0.75", "such as 75%"},
           {" --gain 0", "--gain is \"0\""},
           {" --start -1", "--start is \"-1\""},
           {" --duration 0.001", "which take 0.002 s"},
           {" --iq", "--channel, not --column"},
           {" --wrapped", "each choose the signal"}}) {
    check_fails(2, words, spectrum + flags);
  }
  check_fails(1, "--start is 5, but must leave 2 samples of the signal, which lasts 0.064 s",
              spectrum + " --start 5");
  check_fails(1, "--iq asks for channel 3", "spectrum --iq --channel 2 " + file);
  check_fails(2, "--log-frequency needs", "spectrum --iq --log-frequency " + file);
  check_fails(2, "keeps no segments",
              "spectrogram --column v --average median " + file + " -o " + folder / "out.npy");
  check_fails(2, "with --column or --channel", "response --reference v " + file);
  check_fails(2, "the same signal", "response --reference v --column 2 " + file);
  check_fails(2, "is the table's time", "response --reference 1 --column 2 " + file);
  check_fails(1, "column \"flat\" is constant", "response --reference 1 --channel 2 " + file);
  check_fails(1, "give --reference one of", "response --reference w --column v " + file);
  check_fails(1, "is constant", "response --reference flat --column v " + file);
}

TEST_CASE("an envelope and a median state how much they can hold") {
  const Folder folder;
  check_fails(1, "lessen --overlap",
              "spectrum --average median --overlap 4095 " +
                  folder.write("short.i16", std::string(200000, '\0')));
  if (sanitized) return;
  const std::string file = folder.write("long.i16", "");
  std::filesystem::resize_file(file, 2 * ((1 << 26) + 1));
  check_fails(1,
              "--envelope needs the whole signal in memory, and so takes at most 67108864 samples",
              "spectrum --envelope " + file);
}
