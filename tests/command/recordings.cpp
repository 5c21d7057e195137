// Real recordings, which are not part of the project, against the answers that SciPy gives.
#include "tests/command/signals.hpp"

using namespace testing;

namespace {

/// "spectrum FOLDER/", or nothing if they are not to be found.
std::string spectrum_of_recording() {
  const char* const named = std::getenv("CROSSFFT_TEST_RECORDINGS");
  const std::string folder = named != nullptr ? named : source_path("../shared/data");
  if (std::filesystem::exists(folder + "/sunspots.csv")) {
    return reads_audio() ? "spectrum " + folder + '/' : "";
  }
  skip("the recordings are absent; set CROSSFFT_TEST_RECORDINGS");
  return {};
}

void check_recordings(const std::string& policy, const std::string& route) {
  struct Known {
    std::string arguments;
    int samples;
    double frequency, power;
    std::string unit = "Hz";
  };
  const std::string spectrum = spectrum_of_recording();
  if (spectrum.empty()) return;
  const std::string labview = "instruments/force-and-two-accelerometers.lvm --column ";
  for (const Known& known : std::vector<Known>{
           {"radio/tanusha3_pm.wav", 163430, 2402.34375, 1.80183e-5},
           {"radio/modes1.bin --format cu8 --rate 2e6", 356868, -66894.53125, 2.12746e-6},
           {"instruments/DS2072A-9.csv", 14000, 488.28125, 2.36233e-3},
           {"instruments/DS1052E.csv --column 'CH 1'", 8192, 20019531.25, 2.26092e-7},
           {"instruments/DS1052E.csv --column 3", 8192, 1953125, 2.28704e-5},
           {labview + "F", 8192, 0.249888, 3.56482e-6},
           {labview + "m_1", 8192, 21.24048, 2.52358e-2},
           {labview + "4", 8192, 19.74116, 2.69760e-2},
           {"sunspots.csv", 309, 0.0906149, 77035.3, "per year"},
           {"elnino.csv --wrapped", 732, 1, 153.226, "per year"},
           {"co2.csv --gaps interpolate", 2284, 0.0228453, 3196.65, "per year"}}) {
    INFO(known.arguments);
    const json found = answer(spectrum + known.arguments + (" --policy " + policy));
    check_peak(found, known.frequency, known.power);
    CHECK(found["samples"] == known.samples);
    CHECK(found["unit"] == known.unit);
    CHECK(found["route"] == route);
  }
  CHECK(answer(spectrum + labview + "m_1")["signal_unit"] == "m/s^2");
}

}  // namespace

TEST_CASE("the recordings' peaks are found on the CPU") { check_recordings("cpu", "cpu"); }

TEST_CASE("the recordings' peaks are found on the GPU") {
  if (cf::gpu_count() == 0) return skip(cf::system_info().no_gpu_reason);
  check_recordings("gpu", "staged");
}

TEST_CASE("each form of WAV file gives its tone") {
  const std::string spectrum = spectrum_of_recording();
  if (spectrum.empty()) return;
  for (const auto& [name, frequency] :
       std::vector<std::pair<std::string, double>>{{"44100Hz-2ch-32bit-float-le", 400},
                                                   {"44100Hz-2ch-32bit-float-be", 400},
                                                   {"48000Hz-2ch-64bit-float-le-wavex", 400},
                                                   {"44100Hz-be-1ch-4bytes", 1001.293945},
                                                   {"8000Hz-le-2ch-1byteu", 1000},
                                                   {"8000Hz-le-3ch-5S-24bit", 1600},
                                                   {"8000Hz-be-3ch-5S-24bit", 1600},
                                                   {"8000Hz-le-3ch-5S-24bit-rf64", 1600},
                                                   {"8000Hz-le-4ch-9S-12bit", 888.889},
                                                   {"8000Hz-le-1ch-1byte-ulaw", 888.889},
                                                   {"44100Hz-le-1ch-4bytes", 1001.293945},
                                                   {"44100Hz-le-1ch-4bytes-rf64", 1001.293945},
                                                   {"8000Hz-le-5ch-9S-5bit", 888.889},
                                                   {"1234Hz-le-1ch-10S-20bit-extra", 617}}) {
    const json found = answer((spectrum + "wav-forms/test-").append(name).append(".wav"));
    CHECK(found["peaks"][0]["frequency"].get<double>() == doctest::Approx(frequency));
  }
}

TEST_CASE("real files that are ambiguous or damaged are refused with the cause") {
  const std::string spectrum = spectrum_of_recording();
  if (spectrum.empty()) return;
  check_fails(1, "line 8 has no value", spectrum + "co2.csv");
  check_fails(1, R"(several signal columns (2 "JAN", 3 "FEB")", spectrum + "elnino.csv");
  check_fails(1, "--format", spectrum + "radio/modes1.bin");
  const std::string wav = spectrum + "wav-forms/test-";
  check_fails(1, "ends after 236 samples", wav + "44100Hz-le-1ch-4bytes-early-eof.wav");
  CHECK(
      answer(wav + "44100Hz-le-1ch-4bytes-early-eof.wav --allow-truncated")["peaks"][0]["frequency"]
          .get<double>() == doctest::Approx(934.322));
  check_fails(1, "No 'data' chunk", wav + "44100Hz-le-1ch-4bytes-early-eof-no-data.wav");
  check_fails(1, "block size", wav + "8000Hz-le-3ch-5S-24bit-inconsistent.wav");
  check_fails(1, "unimplemented format", wav + "8000Hz-le-3ch-5S-36bit.wav");
}
