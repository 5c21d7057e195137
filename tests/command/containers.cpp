// Archives, MAT files, and audio whose header cannot be trusted.
#include "tests/command/signals.hpp"

using namespace testing;

namespace {

/// Runs a shell's line in the folder.
void make(const Folder& folder, const std::string& line) {
  REQUIRE(std::system(("cd " + folder / "" + " && " + line).c_str()) == 0);
}

std::string doubles(double amplitude = 1) {
  std::string bytes;
  for (int j = 0; j < tone_samples; ++j) bytes += bytes_of(amplitude * tone(j));
  return bytes;
}

std::string mat_element(int type, std::string data) {
  const std::string tag = bytes_of(type) + bytes_of(static_cast<int>(data.size()));
  data.resize((data.size() + 7) / 8 * 8);
  return tag + data;
}

/// Of doubles, as version 5 has it.
std::string mat_variable(const std::string& name, int rows, int columns, const std::string& real,
                         const std::string& imaginary = {}) {
  return mat_element(14, mat_element(6, bytes_of<std::int64_t>(imaginary.empty() ? 6 : 0x806)) +
                             mat_element(5, bytes_of(rows) + bytes_of(columns)) +
                             mat_element(1, name) + mat_element(9, real) +
                             (imaginary.empty() ? "" : mat_element(9, imaginary)));
}

json channel_2_of(const std::string& bytes, const std::string& flags = {}) {
  const Folder folder;
  return answer("spectrum --channel 2 " + folder.write("a.wav", bytes) + flags);
}

}  // namespace

TEST_CASE("a WAV file is read whole, whatever size its header gives") {
  if (!reads_audio()) return;
  std::string wav = stereo_wav();
  for (int i = 0; i < 7; ++i) wav += stereo_wav().substr(44);
  for (const unsigned size : {0U, 256U, 0x7fff0000U, 0x7ffff000U, 0x80000000U, 0xffffffffU}) {
    const json found = channel_2_of(wav.replace(40, 4, bytes_of(size)));
    CHECK(found["samples"] == 512);
    check_peak(found, 1000, 0.125 / (1.5 * 8000 / 512));
    CHECK(has_note(found, "size is wrong"));
  }
  const std::string start = stereo_wav().substr(0, 36);
  const std::string half = "data" + bytes_of(128) + stereo_wav().substr(44, 128);
  check_tone(channel_2_of(start + half + "kiwi" + bytes_of(2) + "xx" + half), 8000, 0.5);
}

TEST_CASE("what follows a WAV file's samples is no part of them, and is noted if it is no chunk") {
  if (!reads_audio()) return;
  const std::string filler(2000, 'x');
  for (const char* const name : {"LIST", "\xa9nam"}) {
    CHECK(channel_2_of(stereo_wav() + name + bytes_of(2000) + filler)["notes"].empty());
  }
  check_tone(
      channel_2_of("ID3\3" + std::string(4, '\0') + '@' + std::string(8193, '\0') + stereo_wav()),
      8000, 0.5);
  for (const std::string& tail : {"ID3" + filler, std::string(2000, '\xff'), stereo_wav()}) {
    const json found = channel_2_of(stereo_wav() + tail);
    check_tone(found, 8000, 0.5);
    CHECK(has_note(found, std::to_string(tail.size()) + " more bytes are not read"));
  }
}

TEST_CASE("a WAV file's size may have wrapped past 4 GiB" * doctest::test_suite("slow")) {
  if (!reads_audio()) return;
  // 512 channels of doubles, in a file that is nearly all a hole.
  std::string wav = "RIFF" + bytes_of(36 + 4096) + "WAVEfmt ";
  for (const int field : {16, 0x2000003, 8000, 8000 * 4096, 0x401000}) wav += bytes_of(field);
  const Folder folder;
  const std::string path = folder.write("long.wav", wav + "data" + bytes_of(4096));
  std::filesystem::resize_file(path, 44 + 4096 + (std::uint64_t{1} << 32));
  CHECK(answer("spectrum " + path)["samples"] == (1 << 20) + 1);
}

TEST_CASE("AIFF and AU files that are cut short are refused, and an MP3 has no stated length") {
  if (!reads_audio()) return;
  const Folder folder;
  const auto big = [](auto number) { return bytes_of(number, true); };
  std::string samples;
  for (int j = 0; j < tone_samples; ++j) {
    samples += big(static_cast<short>(std::lround(16384 * tone(j))));
  }
  std::string aiff = "FORM" + big(174) + "AIFFCOMM" + big(18) + big(std::int16_t{1}) + big(64);
  for (const unsigned field : {0x0010400bU, 0xfa000000U, 0U}) aiff += big(field);
  aiff += "SSND" + big(136) + big(std::int64_t{0}) + samples;
  std::string au = ".snd";
  for (const int field : {24, 128, 3, 8000, 1}) au += big(field);
  for (const std::string& whole : {aiff, au + samples}) {
    check_tone(answer("spectrum " + folder.write("whole", whole)), 8000, 0.5);
    check_fails(1, "after 44 samples, fewer than its header says; --allow-truncated",
                "spectrum " + folder.write("cut", whole.substr(0, whole.size() - 40)));
  }
  std::string frames;
  for (int i = 0; i < 10; ++i) frames += "\xff\xfb\x90\xc0" + std::string(413, '\0');
  const std::string tag = "ID3\3" + std::string(4, '\0') + '@' + std::string(1 + 8192, '\0');
  for (const std::string& mp3 : {frames, tag + frames}) {
    CHECK(answer("spectrum " + folder.write("silence.mp3", mp3))["samples"] == 11520);
  }
}

TEST_CASE("a compressed file is read as the file that it holds") {
  if (!was_built_with("ARCHIVES")) return;
  const Folder folder;
  folder.write("a.csv", table("t (ms),v\n", "T,X\n"));
  folder.write("b.f64", doubles());
  folder.write("README", "A tone");
  make(folder, "tar czf a.tgz README a.csv && tar cf both.tar a.csv b.f64 && gzip a.csv b.f64");
  check_tone(answer("spectrum " + folder / "a.csv.gz"), 1000);
  check_tone(answer("spectrum - <" + folder / "a.csv.gz"), 1000);
  check_tone(answer("spectrum " + folder / "b.f64.gz"), 1);
  CHECK(has_note(answer("spectrum " + folder / "a.tgz"), "and not \"README\""));
  check_fails(1, R"("a.csv", "b.f64"; choose one with --member)",
              "spectrum " + folder / "both.tar");
  check_tone(answer("spectrum --member b.f64 " + folder / "both.tar"), 1);

  make(folder, "head -c 4096 /dev/zero | gzip >silence.i16.gz");
  CHECK(answer("spectrum " + folder / "silence.i16.gz")["samples"] == 2048);

  std::string gzip = contents_of(folder / "a.csv.gz");
  check_fails(1, "cannot be unpacked", "spectrum " + folder.write("cut.gz", gzip.substr(0, 100)));
  gzip[gzip.size() - 8] ^= 1;
  check_fails(1, "checksum", "spectrum " + folder.write("flipped.gz", gzip));
}

TEST_CASE("NPZ and SigMF archives are read, and a member's name is only a name") {
  if (!was_built_with("ARCHIVES")) return;
  const Folder folder;
  folder.write("x.npy", npy("<f8", "64,", doubles()));
  folder.write("gain.npy", npy("<f8", "", bytes_of(2.0)));
  folder.write("r.sigmf-meta",
               R"({"global": {"core:datatype": "rf64_le", "core:sample_rate": 8}})");
  folder.write("r.sigmf-data", doubles());
  make(folder,
       "python3 -m zipfile -c a.npz x.npy gain.npy && "
       "tar cPf r.sigmf --transform 's,^,../gone/,' r.sigmf-* && rm r.sigmf-*");
  check_tone(answer("spectrum " + folder / "a.npz"), 1);
  check_tone(answer("spectrum " + folder / "r.sigmf"), 8);
  CHECK(!std::filesystem::exists(folder / "../gone"));
}

TEST_CASE("an archive that unpacks past the limit is refused" * doctest::test_suite("slow")) {
  if (!was_built_with("ARCHIVES")) return;
  const Folder folder;
  make(folder,
       "yes 1 | head -c 20000000 | gzip >part && for i in $(seq 100); do cat part; done >a.gz");
  // A sanitizer cannot start under a cap on addresses.
  make(folder, std::string(sanitized ? "" : "ulimit -v 600000; ") +
                   "! \"$CROSSFFT_TEST_COMMAND\" spectrum a.gz 2>error");
  CHECK(contents_of(folder / "error").find("more than the limit") != std::string::npos);
}

TEST_CASE("a MAT file's variable is chosen, and may be a matrix or complex") {
  if (!was_built_with("MATLAB")) return;
  const Folder folder;
  const auto spectrum = [&](const std::string& variables) {
    const std::string header = "MATLAB 5.0 MAT-file" + std::string(105, ' ') + '\0' + "\1IM";
    return "spectrum " + folder.write("a.mat", header + variables);
  };
  const std::string row = mat_variable("x", 1, 64, doubles());
  check_tone(answer(spectrum(mat_variable("gain", 1, 1, bytes_of(2.0)) + row)), 1);
  const std::string two = row + mat_variable("y", 64, 2, doubles(0) + doubles(3));
  check_fails(1, R"("x", "y"; choose one with --member)", spectrum(two));
  check_tone(answer(spectrum(two) + " --member y --channel 2"), 1, 3);
  const std::string cosine = doubles().substr(16) + doubles().substr(0, 16);
  check_peak(answer(spectrum(mat_variable("z", 64, 1, doubles(), cosine))), -0.125, 64 / 1.5);
  check_fails(1, "cut short", spectrum(row.substr(0, 300)));
}

TEST_CASE("another binary format is refused by its name, unless it is said to be raw") {
  if (!was_built_with("MAGIC")) return;
  const Folder folder;
  const std::string hdf = "\x89HDF\r\n\x1a\n" + std::string(504, '\0') + doubles();
  check_fails(1, "Hierarchical Data Format", "spectrum " + folder.write("a.h5", hdf));
  CHECK(answer("spectrum " + folder.write("a.i16", hdf))["samples"] == 512);
}

TEST_CASE("SigMF may name its data file, and a retuning is noted") {
  const Folder folder;
  folder.write("b.dat", "head" + doubles() + "tail");
  const auto spectrum = [&](const std::string& dataset) {
    return "spectrum " +
           folder.write(
               "a.sigmf-meta",
               R"({"global": {"core:datatype": "rf64_le", "core:trailing_bytes": 4, "core:dataset": ")" +
                   dataset +
                   R"("}, "captures": [{"core:header_bytes": 4, "core:frequency": 1e6},
                            {"core:sample_start": 32, "core:frequency": 2e6}]})");
  };
  const json found = answer(spectrum("b.dat"));
  check_tone(found, 1);
  CHECK(has_note(found, "retuned to the centre frequency 2000000 Hz at sample 32"));
  check_tone(answer(spectrum("../elsewhere/b.dat")), 1);
  CHECK(has_note(answer("spectrum " + folder.write("a.npy", npy("<f8", "32,", doubles()))),
                 "256 more bytes"));
}
