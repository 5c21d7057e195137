// WAV, NPY, raw samples, SigMF and standard input.
#include <sys/stat.h>

#include <thread>

#include "tests/command/signals.hpp"

using namespace testing;

namespace {

/// The tone at that amplitude, with `between` before each sample.
template <class T>
std::string samples(double amplitude, bool big_endian = false, const std::string& between = {}) {
  std::string bytes;
  for (int j = 0; j < tone_samples; ++j) {
    bytes +=
        between + bytes_of(static_cast<T>(std::is_integral_v<T> ? std::round(amplitude * tone(j))
                                                                : amplitude * tone(j)),
                           big_endian);
  }
  return bytes;
}

/// A complex tone of size `amplitude` at minus a quarter of the rate.
template <class T>
std::string iq(double amplitude, double middle = 0) {
  std::string bytes;
  for (int j = 0; j < tone_samples; ++j) {
    for (const int phase : {2, 4}) {
      bytes += bytes_of(static_cast<T>(middle + amplitude * std::round(tone(2 * j + phase))));
    }
  }
  return bytes;
}

void check_iq(const json& found, double rate, double amplitude) {
  CHECK(found["complex"] == true);
  check_peak(found, -rate / 4, amplitude * amplitude / (1.5 * rate / tone_samples));
}

}  // namespace

TEST_CASE("a recording's channel is chosen, and one that ends early is not taken for whole") {
  if (!reads_audio()) return;
  const Folder folder;
  const std::string whole = "spectrum " + folder.write("tone.wav", stereo_wav());
  check_tone(answer(whole + " --channel 2"), 8000, 0.5);
  CHECK(run(whole + " --channel 2").out.find("####") != std::string::npos);
  CHECK(run(whole).out.find("channel 1 of 2") != std::string::npos);
  check_fails(1, "the file has 2", whole + " --channel 3");
  check_fails(2, "--channel", whole + " --column left");
  const std::string cut = "spectrum " + folder.write("cut.wav", stereo_wav().substr(0, 44 + 128));
  check_fails(1, "--allow-truncated", cut);
  CHECK(answer(cut + " --allow-truncated")["samples"] == 32);
  check_tone(answer("spectrum --channel 2 " +
                    folder.write("piped.wav", stereo_wav().replace(40, 4, bytes_of(-1)))),
             8000, 0.5);
}

TEST_CASE("a FLAC file is read, and one that is cut short is refused") {
  if (!reads_audio()) return;
  const Folder folder;
  const std::string whole = contents_of(source_path("tests/data/tone.flac"));
  const json found = answer("spectrum " + folder.write("tone.flac", whole));
  CHECK(found["samples"] == 10000);
  check_peak(found, 1000, 0.125 / (1.5 * 8000 / 4096));
  check_fails(1, "--allow-truncated",
              "spectrum " + folder.write("cut.flac", whole.substr(0, whole.size() - 40)));
}

TEST_CASE("an NPY array is read in either order and byte order") {
  const Folder folder;
  const auto spectrum = [&](const std::string& bytes) {
    return "spectrum " + folder.write("a.npy", bytes);
  };
  check_tone(answer(spectrum(npy("<f8", "64,", samples<double>(1)))), 1);
  check_tone(answer(spectrum(npy(">f4", "1, 64", samples<float>(1, true)))), 1);
  check_tone(answer(spectrum(npy(">i4", "64, 1", samples<std::int32_t>(1e6, true)))), 1, 1e6);
  check_iq(answer(spectrum(npy("<c8", "64,", iq<float>(2)))), 1, 2);

  const std::string interleaved = samples<double>(1, false, bytes_of(7.0));
  const std::string planar = samples<double>(0) + samples<double>(1);
  for (const std::string& bytes :
       {npy("<f8", "64, 2", interleaved), npy("<f8", "2, 64", interleaved, true),
        npy("<f8", "2, 64", planar), npy("<f8", "64, 2", planar, true)}) {
    check_tone(answer(spectrum(bytes) + " --channel 2"), 1);
    check_fails(1, "2 channels of 64 samples; choose one with --channel", spectrum(bytes));
    check_fails(1, "--allow-truncated",
                spectrum(bytes.substr(0, bytes.size() - 1)) + " --channel 1");
  }
  check_fails(1, "ends after 64 samples", spectrum(npy("<f8", "99999999999,", samples<double>(1))));
  check_fails(1, "2^48", spectrum(npy("<f8", "99999999999, 99999999999", "")));
  check_fails(1, "3 axes", spectrum(npy("<f8", "4, 4, 4", samples<double>(1))));
  check_fails(1, "\"|O\"", spectrum(npy("|O", "4,", "")));
  check_fails(1, "claims to be", spectrum("\x93NUMPY" + bytes_of<std::int16_t>(2) + bytes_of(-1)));
}

TEST_CASE("raw samples are scaled to their format's full range") {
  const Folder folder;
  const auto raw = [&](const std::string& format, const std::string& bytes) {
    return answer("spectrum --rate 8 --format " + format + ' ' + folder.write("raw", bytes));
  };
  check_iq(raw("cu8", iq<std::uint8_t>(51, 100)), 8, 0.4);
  check_iq(raw("ci8", iq<std::int8_t>(64)), 8, 0.5);
  check_iq(raw("ci16", iq<std::int16_t>(8192)), 8, 0.25);
  check_iq(raw("cf32", iq<float>(3)), 8, 3);
  check_tone(raw("i16", samples<std::int16_t>(16384)), 8, 0.5);
  check_tone(answer("spectrum " + folder.write("by-name.f32", samples<float>(1))), 1);
  check_fails(1, "part of another; --allow-truncated",
              "spectrum " + folder.write("cut.f32", samples<float>(1) + 'x'));
  check_fails(1, "--format", "spectrum " + folder.write("unnamed", samples<float>(1)));
}

TEST_CASE("a gap that spans many blocks is filled along one line") {
  const Folder folder;
  std::string ramp;
  std::string gapped;
  for (int j = 0; j < 20000; ++j) {
    ramp += bytes_of(static_cast<float>(j));
    gapped += bytes_of(j < 100 || j > 19000 ? static_cast<float>(j) : NAN);
  }
  const std::string spectrum = "spectrum " + folder.write("gapped.f32", gapped);
  check_fails(1, "sample 101 is NaN; --gaps", spectrum);
  const json peak = answer("spectrum " + folder.write("ramp.f32", ramp))["peaks"][0];
  check_peak(answer(spectrum + " --gaps interpolate"), peak["frequency"], peak["power"]);
}

TEST_CASE("a SigMF pair is opened by either name, and gives the rate and the centre frequency") {
  const Folder folder;
  const auto meta = [&](const std::string& global) {
    return "spectrum " +
           folder.write(
               "a.sigmf-meta",
               R"({"global": {)" + global +
                   R"(}, "captures": [{"core:frequency": 1.09e9}], "annotations": [{"x": [1]}]})");
  };
  const std::string usual = R"("core:datatype": "ci16_le", "core:sample_rate": 2e6)";
  check_fails(1, "a.sigmf-data: No such file", meta(usual));
  folder.write("a.sigmf-data", iq<std::int16_t>(8192));
  for (const std::string name : {"a.sigmf-meta", "a.sigmf-data", "a"}) {
    check_iq(answer("spectrum " + folder / name), 2e6, 0.25);
  }
  CHECK(answer(meta(usual))["centre_frequency"] == 1.09e9);
  check_fails(1, "\"cf24\", is unknown", meta(R"("core:datatype": "cf24")"));
  check_fails(1, "core:num_channels is 99999999",
              meta(usual + R"(, "core:num_channels": 99999999)"));
  check_fails(1, "not SigMF", meta(""));
  check_fails(1, "absurdly large or deep", meta(usual + R"(, "x": )" + std::string(1 << 20, '[')));
}

TEST_CASE("standard input is read from a pipe, whatever it holds") {
  const Folder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  const auto piped = [&](const std::string& bytes, const std::string& flags) {
    const std::jthread writer([&] { folder.write("pipe", bytes); });
    return answer("spectrum - " + flags + " <" + folder / "pipe");
  };
  check_tone(piped(table("t (ms),v\n", "T,X\n"), ""), 1000);
  check_tone(piped(samples<float>(1), "--format f32"), 1);
  check_tone(piped(npy("<f8", "64,", samples<double>(1)), ""), 1);
  if (setting("CROSSFFT_TEST_AUDIO", 0) != 0) {
    check_tone(piped(stereo_wav(), "--channel 2"), 8000, 0.5);
  }
  for (const auto& [endless, words] :
       {std::pair{"cat /dev/zero", "--format"}, {"tr '\\0' 1 </dev/zero", "longer than 1 MiB"}}) {
    const Folder own;  // the last writer may still hold the last pipe
    REQUIRE(mkfifo((own / "pipe").c_str(), 0600) == 0);
    REQUIRE(std::system((endless + (" 2>/dev/null >" + own / "pipe &")).c_str()) == 0);
    check_fails(1, words, "spectrum - <" + own / "pipe");
  }
  check_fails(1, "No such file", "spectrum " + folder / "absent.csv");
  check_fails(1, "not an ordinary file", "spectrum /dev/zero");
}
