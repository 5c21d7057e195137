#include <numbers>

#include "tests/command/run.hpp"

using namespace testing;

namespace {

/// Amplitude 1 at an eighth of the sample rate.
double tone(int j) { return std::sin(2 * std::numbers::pi * j / 8); }

/// 64 rows, in which T is the row's number and X the tone.
std::string table(const std::string& heading, const std::string& row, char decimal = '.') {
  std::string text = heading;
  for (int j = 0; j < 64; ++j) {
    std::string value = std::to_string(tone(j));
    std::replace(value.begin(), value.end(), '.', decimal);
    for (const char c : row) {
      text += c == 'T' ? std::to_string(j) : (c == 'X' ? value : std::string(1, c));
    }
  }
  return text;
}

/// 16 bits at 8 kHz: silence, and the tone at half scale.
std::string stereo_wav() {
  std::string bytes;
  const auto put = [&](long value, int count) {
    for (int i = 0; i < count; ++i) bytes += static_cast<char>(value >> (8 * i));
  };
  bytes += "RIFF";
  put(36 + 256, 4);
  bytes += "WAVEfmt ";
  for (const auto& [value, count] :
       {std::pair{16, 4}, {1, 2}, {2, 2}, {8000, 4}, {32000, 4}, {4, 2}, {16, 2}}) {
    put(value, count);
  }
  bytes += "data";
  put(256, 4);
  for (int j = 0; j < 64; ++j) put(std::lround(16384 * tone(j)) * 65536, 4);
  return bytes;
}

void check_peak(const json& found, double frequency, double power) {
  CHECK(found["peaks"][0]["frequency"].get<double>() ==
        doctest::Approx(frequency).scale(0).epsilon(1e-6));
  CHECK(found["peaks"][0]["power"].get<double>() == doctest::Approx(power).scale(0).epsilon(1e-4));
}

/// A Hann window spreads the tone's mean square, 1/2, over 1.5 bins.
void check_tone(const json& found, double rate, double amplitude = 1) {
  CHECK(found["samples"] == 64);
  check_peak(found, rate / 8, amplitude * amplitude / 2 / (1.5 * rate / 64));
}

bool reads_audio() {
  const bool built = setting("CROSSFFT_TEST_AUDIO", 0) != 0;
  if (!built) skip("the command was built without libsndfile");
  return built;
}

/// The real recordings are not part of the project. Empty if they are not to be found.
std::string recordings() {
  const char* const named = std::getenv("CROSSFFT_TEST_RECORDINGS");
  std::string folder = named != nullptr ? named : source_path("../shared/data");
  if (std::filesystem::exists(folder + "/sunspots.csv")) return folder;
  skip("the recordings are absent; set CROSSFFT_TEST_RECORDINGS");
  return {};
}

void check_recordings(const std::string& policy, const std::string& route) {
  const std::string folder = recordings();
  if (folder.empty() || !reads_audio()) return;
  const json satellite = answer("spectrum " + folder + "/radio/tanusha3_pm.wav --policy " + policy);
  check_peak(satellite, 2402.34375, 1.80183e-5);
  CHECK(satellite["route"] == route);
  const json sunspots = answer("spectrum " + folder + "/sunspots.csv --policy " + policy);
  check_peak(sunspots, 0.0906149, 77035.3);
  CHECK(sunspots["unit"] == "per year");
  CHECK(sunspots["backend"] == policy);
}

}  // namespace

TEST_CASE("a satellite's tone and the solar cycle are found on the CPU") {
  check_recordings("cpu", "cpu");
}

TEST_CASE("a satellite's tone and the solar cycle are found on the GPU") {
  if (cf::gpu_count() == 0) return skip(cf::system_info().no_gpu_reason);
  check_recordings("gpu", "staged");
}

TEST_CASE("real files that are not plain tables or whole recordings are refused with the cause") {
  const std::string folder = recordings();
  if (folder.empty() || !reads_audio()) return;
  const std::string spectrum = "spectrum " + folder;
  check_fails(1, "line 8 has no value", spectrum + "/co2.csv --column co2");
  check_fails(1, "several signal columns", spectrum + "/elnino.csv");
  check_fails(1, "ends after 236 samples",
              spectrum + "/wav-forms/test-44100Hz-le-1ch-4bytes-early-eof.wav");
  check_fails(1, "block size",
              spectrum + "/wav-forms/test-8000Hz-le-3ch-5S-24bit-inconsistent.wav");
}

TEST_CASE("a table gives the same spectrum however it was saved") {
  const Folder folder;
  for (const std::string& text :
       {table("time (ms),volts\n", "T,X\n"),
        table("\xef\xbb\xbf\"t, ms\",\"v\"\r\n", "\"T\",\"X\",\r\n"),
        table("Time [ms];v\r", "T;X\r\r", ','), table("# a logger\n\nt_ms\tv\n", " T \t X \n")}) {
    check_tone(answer("spectrum " + folder.write("tone.csv", text)), 1000);
  }
  const std::string bare = folder.write("bare.csv", table("", "X\n"));
  check_tone(answer("spectrum " + bare), 1);
  check_tone(answer("spectrum --rate 50 " + bare), 50);
  CHECK(run("spectrum " + bare).out.find("no sample rate") != std::string::npos);
}

TEST_CASE("an ambiguous or faulty table is refused with the cause, and the flag that settles it") {
  const Folder folder;
  const std::string two = "spectrum " + folder.write("two.csv", table("t,a,b\n", "T,5,X\n"));
  check_fails(1, R"(2 "a", 3 "b"); choose one with --column)", two);
  check_fails(1, "no column is \"c\"", two + " --column c");
  check_fails(2, "--column", two + " --channel 1");
  check_tone(answer(two + " --column b"), 1);
  check_tone(answer(two + " --column 3"), 1);
  CHECK(answer(two + " --column a")["peaks"].empty());

  const auto refuses = [&](const std::string& words, const std::string& text) {
    check_fails(1, words, "spectrum " + folder.write("bad.csv", text));
  };
  refuses("does not step evenly at line 66; --rate", table("t,v\n", "T,X\n") + "65,0\n");
  refuses("line 66 has no value", table("t,v\n", "T,X\n") + "64,\n");
  refuses("line 3 has no value", "v\n1\n\n2\n3\n");
  refuses("line 3 has \"nan\"", "v\n1\nnan\n");
  refuses("line 2 has 3 cells", "t,v\n0,1,5\n");
  refuses("at least 2 rows", "v\n1\n");
  refuses("empty", "");
  refuses("UTF-16",
          "\xff\xfe"
          "1");
  refuses("longer than 1 MiB", std::string(2 << 20, '1'));
  check_fails(1, "No such file", "spectrum " + folder / "absent.csv");
  check_fails(1, "not an ordinary file", "spectrum /dev/zero");
}

TEST_CASE("a recording's channel is chosen, and one that ends early is not taken for whole") {
  if (!reads_audio()) return;
  const Folder folder;
  const std::string whole = "spectrum " + folder.write("tone.wav", stereo_wav());
  check_tone(answer(whole + " --channel 2"), 8000, 0.5);
  CHECK(run(whole + " --channel 2").out.find("####") != std::string::npos);
  CHECK(run(whole).out.find("channel 1 of 2") != std::string::npos);
  check_fails(1, "the file has 2", whole + " --channel 3");
  const std::string cut = "spectrum " + folder.write("cut.wav", stereo_wav().substr(0, 44 + 128));
  check_fails(1, "--allow-truncated", cut);
  CHECK(answer(cut + " --allow-truncated")["samples"] == 32);
}
