// The command complains in the user's words: flags and files, and nothing of C++.
#include "tests/command/signals.hpp"

using namespace testing;

namespace {

/// No scope, call, template, braced list, field or name of an exception.
void check_is_plain(const std::string& message) {
  for (const char* const mark :
       {"::", "()", "<", "{", "_", "exception", "filesystem", "Policy", "Options"}) {
    INFO(mark);
    CHECK(message.find(mark) == std::string::npos);
  }
}

void check_complains(int status, const std::string& words, const std::string& arguments) {
  const Outcome outcome = run(arguments);
  INFO(arguments << ": " << outcome.error);
  CHECK(outcome.status == status);
  // From the words on, since a file's path may stand before them and hold anything.
  const std::size_t start = outcome.error.find(words);
  REQUIRE(start != std::string::npos);
  check_is_plain(outcome.error.substr(start));
}

}  // namespace

TEST_CASE("a shape that cannot be transformed is refused by the names of its flags") {
  for (const std::string command : {"explain ", "bench "}) {
    check_complains(2, "--shape 8x0 has length 0 on axis 1", command + "--shape 8x0");
    check_complains(2, "has 9 axes, but must have 1 to 8", command + "--shape 1x1x1x1x1x1x1x1x1");
    check_complains(2, "limit of 2^48 elements", command + "--shape 0x16777216x16777217 --axes 1");
    check_complains(2, "--axes names axis 2, but --shape 8x8 has 2",
                    command + "--shape 8x8 --axes 2");
    check_complains(2, "--axes names axis -2", command + "--shape 8 --axes=-2");
    check_complains(2, "--axes names axis 1 twice", command + "--shape 8x8 --axes 1,-1");
  }
}

TEST_CASE("a shape at the library's limits is not refused") {
  answer("explain --shape 1x1x1x1x1x1x1x1");
  answer("explain --shape 16777216x16777216");
  answer("explain --shape 0x8 --axes 1");
}

TEST_CASE("fft speaks of the array and of its flags") {
  const Folder folder;
  const auto fft = [&](const std::string& shape, bool column_major = false) {
    const std::string bytes = npy("<f4", shape, std::string(24, '\0'), column_major);
    return "fft " + folder.write("in.npy", bytes) + ' ' + folder / "out.npy ";
  };
  check_complains(1, "the array has 0 axes", fft("") + "--length 4");
  check_complains(1, "the array has 9 axes", fft("1, 1, 1, 1, 1, 1, 1, 1, 1"));
  check_complains(1, "the array has length 0 on axis 1", fft("2, 0"));
  check_complains(1, "the array has length 0 on axis 1", fft("2, 0") + "--length 4");
  check_complains(1, "the array has length 0", fft("0,") + "--real --inverse --length 4");
  check_complains(1, "limit of 2^48", fft("0, 99999999999, 99999999999", true) + "--axes 1");
  check_complains(1, "with that --length", fft("2, 3") + "--length 281474976710656");
  check_complains(1, "--axes names axis 0 twice", fft("2, 3") + "--axes 0,0");
  check_complains(2, "--axes names axis 2, but the array has 2", fft("2, 3") + "--axes 2");
  check_complains(1, "of host memory", fft("6,") + "--length 281474976710656");
}

TEST_CASE("the settings of a spectrum are refused by the names of their flags") {
  const Folder folder;
  const std::string input = folder.write("tone.csv", table("t,v\n", "T,X\n"));
  for (const std::string command : {"spectrum ", "spectrogram "}) {
    const std::string analyse = command + input + " -o " + folder / "out.npy ";
    check_complains(2, "--rate is 0", analyse + "--rate 0");
    check_complains(2, "--segment has", analyse + "--segment 1");
    check_complains(2, "--overlap must be less", analyse + "--segment 8 --overlap 8");
    check_complains(1, "--overlap is 64, but must be less than the signal's 64",
                    analyse + "--overlap 64");
    CHECK(answer(analyse + "--overlap 63")["segments"] == 1);
  }
}

TEST_CASE("a faulty file of JSON is refused in plain words") {
  const Folder folder;
  for (const std::string text :
       {"{", "[]", "1e999", R"({"global": 1})", R"({"global": {}})",
        R"({"global": {"core:datatype": 1}})", R"({"global": {}, "captures": 1})"}) {
    check_complains(1, "its metadata is not SigMF",
                    "spectrum " + folder.write("a.sigmf-meta", text));
  }
  for (const std::string text : {"{", "{}", R"({"format": "crossfft profile", "version": "1"})"}) {
    check_complains(1, "is of no use",
                    "explain --shape 8 --profile " + folder.write("profile.json", text));
  }
}

TEST_CASE("run says where it wanted its temporary file") {
  if (!has_fftw()) return skip("this build has no drop-in");
  const Folder folder;
  const std::string line = "TMPDIR=" + folder / "absent" +
                           " \"$CROSSFFT_TEST_COMMAND\" run --report -- true 2>" + folder / "error";
  CHECK(std::system(line.c_str()) != 0);
  CHECK(contents_of(folder / "error").find("TMPDIR says where") != std::string::npos);
  check_is_plain(contents_of(folder / "error"));
}

TEST_CASE("each command says in plain words that there is no GPU") {
  if (cf::gpu_count() > 0) return skip("there is a GPU");
  const Folder folder;
  const std::string input = folder.write("in.npy", npy("<f4", "6,", std::string(24, '\0')));
  const std::vector<std::string> commands{
      "spectrum " + input, "spectrogram " + input + " -o " + folder / "out.npy",
      "fft " + input + ' ' + folder / "out.npy", "explain --shape 8", "bench --shape 8"};
  for (const std::string& command : commands) {
    check_complains(1, "crossfft: the policy asks for the GPU, but", command + " --policy gpu");
    const Environment policy("CROSSFFT_POLICY", "gpu");
    check_complains(1, " asks for the GPU, but", command);
  }
  check_complains(1, "crossfft: --policy asks for the GPU, but", "run --policy gpu -- true");
  check_complains(1, "crossfft: the data is", "explain --shape 8 --memory device");
}
