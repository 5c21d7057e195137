// Opens the profile that CROSSFFT_PROFILE names, which an earlier release wrote.
#if CROSSFFT_HAS_FFTW
#include <fftw3.h>
#endif
#include <sched.h>

#include <nlohmann/json.hpp>

#include "backends/fftw/engine.hpp"
#include "core/system/host.hpp"
#include "tests/support/check.hpp"
#include "tests/support/files.hpp"

using namespace testing;

namespace {

std::string recorded;
bool fftw_takes_wisdom = false;

std::vector<std::string> recorded_wisdom() { return nlohmann::json::parse(recorded).at("wisdom"); }

/// FFTW refuses wisdom from another version or set of solvers. This starts it as the releases do.
bool import_into_fresh_fftw() {
#if CROSSFFT_HAS_FFTW
  const std::vector<std::string> wisdom = recorded_wisdom();
  fftwf_init_threads();
  fftw_init_threads();
  return fftwf_import_wisdom_from_string(wisdom.at(0).c_str()) != 0 &&
         fftw_import_wisdom_from_string(wisdom.at(1).c_str()) != 0;
#else
  return false;
#endif
}

/// A profile serves only its own kind of CPU, and no more cores than it measured.
std::string for_this_machine(std::string profile) {
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof(one), &one);
  const std::string cpu = nlohmann::json::parse(profile).at("cpu");
  return profile.replace(profile.find(cpu), cpu.size(), cf::core::cpu_name());
}

}  // namespace

TEST_CASE("an earlier release's profile is in use") {
  CHECK(cf::system_info().no_profile_reason == "");
  CHECK(!cf::Plan<c64>({.shape = {1024}}).decision().candidates.empty());
  // It has timed only FFTW, which must not keep the faster engine from being chosen.
  CHECK(cf::Plan<c64>({.shape = {1009}}).decision().engine == "simd");
}

TEST_CASE("all of its wisdom reaches FFTW") {
  if (!fftw_takes_wisdom) {
    return skip("the wisdom is of another FFTW or another kind of CPU, or this build has none");
  }
  const cf::Plan<c64> plan({.shape = {1024}}, {.engine = cf::Engine::fftw});
  const std::vector<std::string> offered = recorded_wisdom();
  const std::vector<std::string> adopted = cf::fftw::engine()->wisdom();
  for (std::size_t precision = 0; precision < 2; ++precision) {
    REQUIRE(offered.at(precision).find("codelet") != std::string::npos);
    std::istringstream lines(offered[precision]);
    for (std::string line; std::getline(lines, line);) {
      INFO(line);
      CHECK(adopted.at(precision).find(line) != std::string::npos);
    }
  }
}

int main(int argc, char** argv) {
  const char* const path = std::getenv("CROSSFFT_PROFILE");
  recorded = contents_of(path != nullptr ? path : "");
  fftw_takes_wisdom = succeeds_in_child(import_into_fresh_fftw);
  const Folder folder;
  const Environment place("CROSSFFT_PROFILE", folder.write("profile", for_this_machine(recorded)));
  return run_tests(argc, argv);
}
