// The FFTW drop-in and `crossfft run`, around programs that know only FFTW.
#include <algorithm>

#include "tests/command/run.hpp"

using namespace testing;

namespace {

const std::string clients = "\"$CROSSFFT_TEST_CLIENTS\"/";
const std::string simulated =
    R"(sh -c 'LD_PRELOAD="$CROSSFFT_TEST_SIMULATED:$LD_PRELOAD" exec "$@"' sh )";

struct Run {
  std::string out;
  json report;

  int runs(const char* where) const { return report[where]["runs"]; }
  bool says(const std::string& words) const {
    return report["transforms"][0]["reason"].get<std::string>().find(words) != std::string::npos;
  }
};

/// Of a program that must succeed, with no message but `warning`.
Run reported(const std::string& policy, const std::string& program,
             const std::string& warning = "") {
  const Folder folder;
  const Outcome outcome =
      run("run -o " + folder / "r.json" + " -- env CROSSFFT_POLICY=" + policy + ' ' + program);
  INFO(program);
  CHECK(outcome.error == (warning.empty() ? "" : "crossfft: " + warning + '\n'));
  REQUIRE(outcome.status == 0);
  return {outcome.out, json::parse(contents_of(folder / "r.json"))};
}

/// Preloaded and linked, in both precisions.
void for_each_client(const std::function<void(const std::string&)>& test) {
  for (const char* const name : {"double", "float", "linked-double", "linked-float"}) {
    INFO(std::string(name));
    test(clients + "fftw-" + name + ' ');
  }
}

void check_on_gpu(const std::string& launcher) {
  for_each_client([&](const std::string& client) {
    const Run all = reported("gpu", launcher + client + "planners");
    CHECK(all.report["transforms"].size() == std::stoul(all.out));
    for (const json& transform : all.report["transforms"]) {
      INFO(transform.dump());
      CHECK(transform["plans"] == 1);
      CHECK(transform["gpu"]["runs"] == 2);
    }
    CHECK(all.runs("fftw") == 0);
    CHECK(all.report["cuda_started"] == true);
  });
  const std::string client = launcher + clients + "fftw-double ";
  const Run others = reported("gpu", client + "others");
  CHECK(others.runs("fftw") == 2 * std::stoi(others.out));
  CHECK(others.says("only FFTW computes"));
  CHECK(others.report["cuda_started"] == false);

  CHECK(reported("gpu", client + "services").runs("gpu") == 5);
  CHECK(reported("gpu", client + "threads").runs("gpu") == 4 * 198 * 2);
  const Run forked = reported("gpu", client + "fork");
  CHECK(forked.runs("gpu") == 2);
  CHECK(forked.runs("fftw") == 2);
  CHECK(reported("by_size", client + "repeat 8191 1 3").runs("fftw") == 3);
  CHECK(reported("by_size", client + "repeat 8192 1 3").runs("gpu") == 3);

  const Run brief = reported("", client + "repeat 1048576 1 2");
  CHECK(brief.runs("gpu") == 0);
  CHECK(brief.report["cuda_started"] == false);
}

bool has_gpu() {
  if (cf::gpu_count() == 0) skip(cf::system_info().no_gpu_reason);
  return cf::gpu_count() > 0;
}

}  // namespace

TEST_CASE("the clients pass on plain FFTW, and so test only what it does") {
  for (const char* const job : {"planners", "others", "services", "threads", "fork", "traps"}) {
    CHECK(std::system((clients + "fftw-double >/dev/null " + job).c_str()) == 0);
  }
}

TEST_CASE("every planner's small transforms run on FFTW, and are counted once") {
  for_each_client([](const std::string& client) {
    const Run all = reported("", client + "planners");
    CHECK(all.report["plans"] == std::stoi(all.out));
    CHECK(all.runs("fftw") == 2 * std::stoi(all.out));
    CHECK(reported("", client + "repeat 255 1 1").says("too small"));
    CHECK(reported("", client + "repeat 256 1 1").says("did not run long enough"));
    CHECK(all.report["cuda_started"] == false);
    CHECK(reported("", client + "services").out.starts_with("fftw-3."));
  });
}

TEST_CASE("every planner's transforms run on the simd engine") {
  const std::string simd = "CROSSFFT_ENGINE=simd ";
  for_each_client([&](const std::string& client) {
    const Run all = reported("", simd + client + "planners");
    CHECK(all.runs("simd") == 2 * std::stoi(all.out));
    CHECK(all.runs("fftw") == 0);
    CHECK(reported("", simd + client + "traps").runs("simd") == 2 * std::stoi(all.out));
  });
  const std::string client = simd + clients + "fftw-double ";
  CHECK(reported("", client + "others").runs("simd") == 0);
  CHECK(reported("", client + "services").runs("simd") == 5);
  CHECK(reported("", client + "threads").runs("simd") == 4 * 198 * 2);
  CHECK(reported("", client + "fork").runs("simd") == 4);
  CHECK(reported("cpu", client + "planners").runs("simd") == 0);
}

TEST_CASE("a long program tries the simd engine, unless it is told not to") {
  // However fast the machine, FFTW takes more than 50 ms over these.
  for (const char* const job : {"repeat 1009 1 20000", "repeat 1009 400 50", "share 1009 5000"}) {
    const std::string client = clients + "fftw-double " + job;
    const Run tried = reported("", client);
    CHECK(tried.runs("fftw") > 0);
    CHECK(tried.runs("simd") > 0);
    CHECK(tried.runs("fftw") + tried.runs("simd") == 20000);
    CHECK(tried.says("simd engine"));
    CHECK(tried.report["cuda_started"] == false);
  }
  const std::string client = clients + "fftw-double repeat 1009 1 20000";
  CHECK(reported("cpu", client).runs("fftw") == 20000);
  const Run by_size = reported("by_size", client);
  CHECK(by_size.runs("fftw") == 20000);
  CHECK(by_size.says("the settings rule out the simd engine"));
  CHECK(reported("", "CROSSFFT_ENGINE=fftw " + client).runs("fftw") == 20000);
}

TEST_CASE("a problem moves between a program's plans, and not within a plan's first three runs") {
  const Run replanned = reported("", clients + "fftw-double repeat 65537 60 3");
  CHECK(replanned.runs("simd") > 0);
  CHECK(replanned.runs("simd") % 3 == 0);
  CHECK(reported("measure", clients + "fftw-double repeat 262147 1 3").runs("fftw") == 3);
}

TEST_CASE("the simd engine has its trial before a GPU that is predicted to be far faster") {
  const Run both = reported("measure", simulated + clients + "fftw-double repeat 65537 1 60");
  CHECK(both.runs("simd") > 0);
  CHECK(both.runs("gpu") > 0);
}

TEST_CASE("a misspelt engine leaves the GPU in use") {
  const std::string client = simulated + clients + "fftw-double repeat 8192 1 3";
  const std::string warning =
      R"(CROSSFFT_ENGINE is "FFTW", but must be simd or fftw; fftw is used)";
  CHECK(reported("gpu", "CROSSFFT_ENGINE=FFTW " + client, warning).runs("gpu") == 3);
}

TEST_CASE("a child that is forked while the library is being loaded does not wait for it") {
  if (sanitized) return skip("a sanitizer's own locks do not outlast such a fork");
  for (const char* const client : {"fftw-double", "fftw-linked-double"}) {
    CHECK(reported("", clients + client + " fork-meanwhile").runs("simd") > 0);
  }
}

TEST_CASE("a short program does not even load the library") {
  const std::string client = clients + "fftw-float footprint 4096 1";
  CHECK(run("run -- " + client).out == "FFTW alone, 1 threads\n");
  CHECK(run("run -- env CROSSFFT_ENGINE=simd " + client).out == "crossfft, 1 threads\n");
}

TEST_CASE("the simd engine has the program's threads, or those that run allows") {
  if (cf::cpu_count() < 2) return skip("there is one core");
  const Environment simd("CROSSFFT_ENGINE", "simd");
  const std::string client = " -- " + clients + "fftw-float footprint 1048576 ";
  CHECK(run("run" + client + "1").out == "crossfft, 1 threads\n");
  CHECK(run("run" + client + "2").out == "crossfft, 2 threads\n");
  CHECK(run("run --threads 2" + client + "1").out == "crossfft, 2 threads\n");
  check_fails(2, "--threads", "run --threads 0" + client + "1");
  const Environment wrong("CROSSFFT_FFTW_THREADS", "2x");
  CHECK(run("run" + client + "1").error.find("must be a positive number") != std::string::npos);
}

TEST_CASE("programs work with no report, preloaded or linked") {
  for (const char* const job : {"planners", "services", "threads", "repeat 65536 3 3"}) {
    CHECK(run("run -- " + clients + "fftw-float " + job).status == 0);
    CHECK(std::system((clients + "fftw-linked-double >/dev/null " + job).c_str()) == 0);
  }
}

TEST_CASE("every planner's transforms run on the simulated device") { check_on_gpu(simulated); }

TEST_CASE("every planner's transforms run on the GPU") {
  if (has_gpu()) check_on_gpu("");
}

TEST_CASE("a program that plans anew for each transform moves to the GPU once that pays") {
  if (!has_gpu()) return;
  const Run long_run = reported("", clients + "fftw-double repeat 1048573 40 2");
  CHECK(long_run.runs("fftw") > 0);
  CHECK(long_run.runs("gpu") > 0);
  CHECK(long_run.says("repay moving"));
}

TEST_CASE("a preloaded program keeps its own choice of C++ runtime") {
  if (sanitized) return skip("a sanitizer's runtime needs the system's");
  const Outcome maps = run("run -- cat /proc/self/maps");
  CHECK(maps.out.find("libcrossfft-fftw3") != std::string::npos);
  CHECK(maps.out.find("libstdc++") == std::string::npos);
}

TEST_CASE("legacy Fortran programs keep working, and are dispatched where FFTW lets them be seen") {
  const Run fortran = reported("gpu", simulated + clients + "fftw-fortran");
  CHECK(fortran.runs("gpu") == 2 * fortran.report["plans"].get<int>());
}

TEST_CASE("a plan lives until its last copy is destroyed, whether it is intercepted or not") {
  for (const char* const name : {"fftw-copies-double", "fftw-copies-float"}) {
    const std::string client = clients + name;
    CHECK(std::system(client.c_str()) == 0);
    CHECK(reported("", client).runs("fftw") == 4);
    CHECK(reported("gpu", simulated + client).runs("gpu") == 4);
  }
}

TEST_CASE("the report adds up processes, however they end") {
  const std::string client = clients + "fftw-float repeat 16 2 5";
  const Outcome outcome = run("run --report -- sh -c '" + client + "; " + client + "; kill -9 $$'");
  CHECK(outcome.status != 0);
  CHECK(outcome.out.empty());
  CHECK(outcome.error.find("c2c f32 16      4         20") != std::string::npos);
  CHECK(outcome.error.find("CUDA was never started") != std::string::npos);
  CHECK(run("run --report -- true").error.find("made no float or double plan") !=
        std::string::npos);
}

TEST_CASE("run passes on arguments and status") {
  CHECK(run("run -- printf '%s|' --help '[a,b]' ++ -- ''").out == "--help|[a,b]|++|--||");
  CHECK(run("run -- sh -c 'exit 42'").status == 42);
  CHECK(run("run --report -- sh -c 'exit 42'").status == 42);
}

TEST_CASE("run names what is wrong before the program starts") {
  check_fails(2, "no program is named", "run --report");
  check_fails(2, "\"echo\" is no option", "run echo hello");
  check_fails(2, "must end in .json or .txt", "run -o report.png -- echo hello");
  check_fails(1, "cannot write", "run -o /no/such/folder.json -- echo hello");
  check_fails(127, "cannot run no-such-program", "run -- no-such-program");
  check_fails(126, "cannot run /", "run -- /");
  if (cf::gpu_count() == 0) check_fails(1, "asks for the GPU", "run --policy gpu -- echo hello");
}

TEST_CASE("a policy that cannot be followed is named once, and FFTW runs everything") {
  const std::string client = "env CUDA_VISIBLE_DEVICES= " + clients + "fftw-double planners";
  for (const char* const policy : {"fastest", "gpu"}) {
    const Environment chosen("CROSSFFT_POLICY", policy);
    const Outcome outcome = run("run -- " + client);
    CHECK(outcome.status == 0);
    CHECK(outcome.error.starts_with("crossfft: CROSSFFT_POLICY"));
    CHECK(std::count(outcome.error.begin(), outcome.error.end(), '\n') == 1);
  }
}
