// info, explain, tune and bench.
#include "tests/command/signals.hpp"

using namespace testing;

TEST_CASE("info names the GPUs, or says why there is none") {
  const json info = answer("info");
  CHECK(info["cores"] >= 1);
  CHECK(info["gpus"].size() == cf::gpu_count());
  CHECK(info["gpus"].empty() != info["no_gpu_reason"].get<std::string>().empty());
  CHECK(run("info").out.find("simd") != std::string::npos);
  CHECK((run("info").out.find("fftw-3") != std::string::npos) == has_fftw());
}

TEST_CASE("--engine chooses the CPU's engine, and the answer names it") {
  CHECK(answer("explain --shape 1009")["engine"] == "simd");
  CHECK(answer("explain --assume-gpu --shape 64 --memory device")["engine"] == "");
  check_fails(2, "--engine", "explain --shape 64 --engine mkl");
  if (has_fftw()) {
    CHECK(answer("explain --shape 1009 --engine fftw")["engine"] == "fftw");
  } else {
    check_fails(1, "no CPU engine called fftw", "explain --shape 64 --engine fftw");
    check_fails(1, "-Dfftw=disabled", "run -- true");
  }
}

TEST_CASE("explain gives the documented crossover") {
  const auto backend = [](const std::string& transform) {
    json by_size = answer("explain --assume-gpu --policy by_size " + transform)["backend"];
    if (cf::gpu_count() == 0)
      CHECK(answer("explain --assume-gpu " + transform)["backend"] == by_size);
    return by_size;
  };
  CHECK(backend("--type c2c --shape 1024") == "cpu");
  CHECK(backend("--type r2c --shape 1024x1024 --axes 1") == "gpu");
  CHECK(backend("--type c2c --shape 2048x8192 --axes=-1 --precision f64") == "gpu");
  CHECK(backend("--type c2r --shape 8x1024x1024 --axes 1,2") == "gpu");
  CHECK(answer("explain --assume-gpu --shape 65536 --runs 1")["backend"] == "cpu");
  CHECK(answer("explain --assume-gpu --shape 64 --memory device")["route"] == "resident");
  if (cf::gpu_count() == 0) {
    check_fails(1, cf::system_info().no_gpu_reason, "explain --shape 64 --policy gpu");
  }
}

TEST_CASE("explain lists each candidate of a profile with its time") {
  const std::string question = "explain --shape 1500x1021 --axes 1 --memory pinned --profile " +
                               source_path("tests/data/h100.json");
  const json candidates = answer(question)["candidates"];
  CHECK(candidates.size() > 5);
  CHECK(candidates.front()["seconds"] < candidates.back()["seconds"]);
  CHECK(run(question).out.find("\npipelined ") != std::string::npos);
}

TEST_CASE("wrong usage is status 2, and names the argument") {
  check_fails(2, "Usage", "");
  check_fails(2, "--shape", "explain");
  for (const std::string shape : {"8x", "x8", "-8", "8.5", "99999999999999999999", "''"}) {
    check_fails(2, "--shape", "explain --shape " + shape);
  }
  check_fails(2, "length 0", "explain --shape 0");
  check_fails(2, "axis 2", "bench --shape 8x8 --axes 2");
  check_fails(2, "--policy", "explain --shape 8 --policy fastest");
  check_fails(2, ".png", "bench -o plot.gif");
  check_fails(2, "--rate", "spectrum x.csv --rate nan");
  check_fails(2, "--overlap", "spectrum x.csv --segment 8 --overlap 8");
  check_fails(1, "standard output", "info >/dev/full");
  CHECK(run("--help").status == 0);
}

TEST_CASE("bench times one transform, and writes its report whole") {
  const Folder folder;
  const json report =
      answer("bench --type c2r --shape 4x100 --axes 1 -o " + folder / "report.json");
  CHECK(report == json::parse(contents_of(folder / "report.json")));
  CHECK(folder.file_count() == 1);
  CHECK(report["rows"][0]["seconds"]["cpu"] > 0);
  CHECK(report["rows"][0]["seconds"]["gpu_device"].is_null() == (cf::gpu_count() == 0));
  check_fails(1, "cannot write", "bench -o " + folder / "absent/report.json");
}

TEST_CASE("bench times the documented rows and a sweep, and plots it") {
  if (!draws_plots()) return;
  const Folder folder;
  CHECK(answer("bench --largest 256 -o " + folder / "plot.png -o " + folder / "plot.svg")["rows"]
            .size() == 7);
  CHECK(contents_of(folder / "plot.png").starts_with("\x89PNG"));
  CHECK(contents_of(folder / "plot.svg").ends_with("</svg>\n"));
}

TEST_CASE("tune stores a profile in the cache folder, which later decisions use" *
          doctest::test_suite("slow")) {
  const Folder folder;
  const Environment no_path("CROSSFFT_PROFILE", "");
  const Environment cache("XDG_CACHE_HOME", folder / "cache");
  CHECK(answer("explain --shape 3000")["candidates"].empty());
  CHECK(folder.file_count() == 0);
  CHECK(answer("tune")["profile_path"] == folder / "cache/crossfft/profile.json");
  CHECK(answer("info")["no_profile_reason"] == "");
  CHECK(answer("explain --shape 3000")["candidates"][0]["seconds"] > 0);
}
