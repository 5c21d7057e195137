// The files that spectrum, spectrogram and fft write.
#include <sys/wait.h>

#include <csignal>

#include "tests/command/signals.hpp"

using namespace testing;
using doctest::Approx;

TEST_CASE("a spectrum is written as CSV and NPY") {
  const Folder folder;
  const std::string spectrum =
      "spectrum " + folder.write("tone.csv", table("t (ms),=1+1\n", "T,X\n"));
  const json found =
      answer(spectrum + " --window kaiser:5 -o " + folder / "out.csv -o " + folder / "out.npy");
  const auto numbers =
      numbers_in_npy<double>(folder / "out.npy", "'<f8', 'fortran_order': False, 'shape': (33, 2");
  CHECK(numbers.at(16) == 125);
  CHECK(numbers.at(17) == found["peaks"][0]["power"]);
  const std::string text = contents_of(folder / "out.csv");
  CHECK(text.starts_with("frequency (Hz),density\n0,"));
  CHECK(std::stod(text.substr(text.find("\n125,") + 5)) == numbers[17]);
  CHECK(text.find('=') == std::string::npos);
}

TEST_CASE("a spectrogram has a row for each segment") {
  const Folder folder;
  const std::string input =
      folder.write("burst.csv", table("t (ms),v\n", [](int j, const std::string& x) {
                     return std::to_string(j) + ',' + (j < 32 ? "0" : x) + '\n';
                   }));
  const json found = answer("spectrogram " + input + " --segment 16 --overlap 0 -o " +
                            folder / "out.npy -o " + folder / "out.csv");
  CHECK(found["shape"] == json::array({4, 9}));
  const auto density = numbers_in_npy<double>(folder / "out.npy", "(4, 9");
  for (std::size_t row = 0; row < 4; ++row) {
    CHECK(density.at(row * 9 + 2) == Approx(row < 2 ? 0 : 0.5 / (1.5 * 1000 / 16)).scale(1e-3));
  }
  CHECK(contents_of(folder / "out.csv").find("\n0.024,0,0,") != std::string::npos);
  CHECK(answer("spectrogram " + input + " -o " + folder / "out.npy")["shape"] ==
        json::array({1, 33}));
  check_fails(2, "--output is required", "spectrogram " + input);
}

TEST_CASE("plots are drawn, of silence too, and a name stays text in them") {
  if (!draws_plots()) return;
  const Folder folder;
  for (const std::string row : {"T,X\n", "T,0\n"}) {
    const std::string input = folder.write("tone.csv", table("t,<script>&\xff\n", row));
    for (const std::string command : {"spectrum ", "spectrogram --segment 8 "}) {
      CHECK(answer(command + input +
                   (" --encoding utf-8 -o " + folder / "a.svg -o " + folder / "a.png"))["signal"] ==
            "column \"<script>&\ufffd\"");
      CHECK(contents_of(folder / "a.png").starts_with("\x89PNG"));
      const std::string svg = contents_of(folder / "a.svg");
      CHECK(svg.find("&lt;script&gt;&amp;\ufffd") != std::string::npos);
      CHECK(svg.find("<script") == std::string::npos);
    }
  }
}

TEST_CASE("every kind of plot is drawn on every kind of axis") {
  if (!draws_plots()) return;
  const Folder folder;
  const std::string files = " --column a " +
                            folder.write("pair.csv", table("t,a (\xb5m),b\n", "T,X,X\n")) + " -o " +
                            folder / "a.svg";
  for (const std::string command :
       {"spectrum", "spectrogram --segment 16", "response --reference b"}) {
    for (const char* const axes : {"", " --linear --log-frequency", " --band 0.12:0.19"}) {
      answer(command + files + axes);
      const std::string svg = contents_of(folder / "a.svg");
      CHECK(svg.find("</svg>") != std::string::npos);
      CHECK(svg.find("nan") == std::string::npos);
    }
  }
}

TEST_CASE("an output appears whole or not at all, and never replaces the input") {
  const Folder folder;
  const std::string kept = folder.write("out.npy", "as it was");
  const std::string input = folder.write("cut.f32", std::string(9 << 20, '\0') + 'x');
  check_fails(1, "--allow-truncated",
              "spectrogram " + input + " -o " + kept + " -o " + folder / "new.csv");
  CHECK(contents_of(kept) == "as it was");
  CHECK(folder.file_count() == 2);
  check_fails(2, "is the input", "fft " + kept + ' ' + kept);
  check_fails(2, ".csv, .npy, .png or .svg", "spectrum " + input + " -o out.txt");
  check_fails(1, "cannot write", "spectrum " + input + " -o " + folder / "absent/out.csv");
}

TEST_CASE("a signal that ends the command leaves no part of an output") {
  for (const int signal : {SIGTERM, SIGQUIT, SIGALRM, SIGXCPU, SIGUSR1, SIGRTMIN}) {
    INFO(signal);
    const Folder folder;
    const Folder outputs;
    // The pipe holds less than this, so the command is at work when the signal comes.
    const std::string feed = "head -c 9M /dev/zero; ls -A " + outputs / "" + " >" +
                             folder / "drafts; kill -" + std::to_string(signal) + " $$";
    const std::string line =
        "ulimit -c 0; mkfifo " + folder / "in; { " + feed + "; } >" + folder / "in & " +
        "exec env --default-signal \"$CROSSFFT_TEST_COMMAND\" spectrogram - --format f32 -o " +
        outputs / "out.npy <" + folder / "in";
    const int ended = std::system(line.c_str());
    CHECK((WIFSIGNALED(ended) && WTERMSIG(ended) == signal));
    CHECK(contents_of(folder / "drafts").starts_with(".crossfft-"));
    CHECK(outputs.file_count() == 0);
  }
}

TEST_CASE("fft gives NumPy's arrays") {
  const Folder folder;
  const std::string out = folder / "out.npy";
  const auto fft = [&](const std::string& bytes) {
    return "fft " + folder.write("in.npy", bytes) + ' ' + out + ' ';
  };
  const auto check = [](const auto& found, const std::vector<c128>& expected) {
    REQUIRE(found.size() == expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      CHECK(std::abs(c128(found[i]) - expected[i]) < 1e-5);
    }
  };
  const double root = std::sqrt(0.75);
  std::string rows;
  std::string columns;
  for (const float x : {1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F}) rows += bytes_of(x);
  for (const int x : {1, 4, 2, 5, 3, 6}) columns += bytes_of(x, true);

  answer(fft(npy(">i4", "2, 3", columns, true)));
  check(numbers_in_npy<c128>(out, "'<c16', 'fortran_order': False, 'shape': (2, 3"),
        {21, {-3, 2 * root}, {-3, -2 * root}, -9, 0, 0});
  answer(fft(npy("<f4", "2, 3", rows)) + "--axes 0 --inverse");
  check(numbers_in_npy<c64>(out, "'<c8'"), {2.5, 3.5, 4.5, -1.5, -1.5, -1.5});
  CHECK(answer(fft(npy("<f4", "2, 3", rows)) + "--real --axes=-1 --norm forward")["shape"] ==
        json::array({2, 2}));
  check(numbers_in_npy<c64>(out, "(2, 2"), {2, {-0.5, root / 3}, 5, {-0.5, root / 3}});

  const std::string bins = contents_of(out);
  check_fails(2, "--length", fft(bins) + "--real --inverse");
  check_fails(1, "is complex", fft(bins) + "--real");
  check_fails(2, "axis 2", fft(bins) + "--axes 2");
  answer(fft(bins) + "--real --inverse --length 3 --axes 1 --norm forward");
  check(numbers_in_npy<float>(out, "'<f4'"), {1, 2, 3, 4, 5, 6});
  check_fails(1, "ends after 6 of its 99999999999 elements", fft(npy("<f4", "99999999999,", rows)));
  check_fails(1, "not an NPY file", fft("1,2,3"));
}
