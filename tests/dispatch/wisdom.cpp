// What FFTW has measured, in the process and in a profile.
#include <fftw3.h>

#include "dispatch/backends.hpp"
#include "dispatch/profile/tune.hpp"
#include "tests/support/checked_plan.hpp"
#include "tests/support/files.hpp"

using namespace testing;

namespace {

cf::core::CpuEngine& fftw() { return cf::dispatch::engine_named("fftw"); }
const cf::Options on_fftw{.policy = cf::Policy::cpu(), .engine = cf::Engine::fftw};

}  // namespace

TEST_SUITE_BEGIN("once");

TEST_CASE("a profile's wisdom reaches FFTW with the next plan, and no sooner") {
  const auto plan_on_cpu = [] { cf::Plan<c64>({.shape = {8}}, on_fftw); };
  const auto can_plan = [](unsigned flags) {
    std::vector<c64> data(77);
    auto* const raw = reinterpret_cast<fftwf_complex*>(data.data());
    fftwf_plan plan = fftwf_plan_dft_1d(77, raw, raw, FFTW_FORWARD, flags | FFTW_UNALIGNED);
    fftwf_destroy_plan(plan);
    return plan != nullptr;
  };
  plan_on_cpu();
  REQUIRE(can_plan(FFTW_MEASURE));
  const std::unique_ptr<char, void (*)(void*)> text(fftwf_export_wisdom_to_string(), std::free);
  fftwf_forget_wisdom();

  fftw().adopt_wisdom({text.get(), ""});
  CHECK(!can_plan(FFTW_WISDOM_ONLY));
  plan_on_cpu();
  CHECK(can_plan(FFTW_WISDOM_ONLY));
}

TEST_CASE("wisdom with any one character added, changed or lost never ends the process") {
  const cf::Options measuring{
      .policy = cf::Policy::cpu(), .effort = cf::Effort::measure, .engine = cf::Engine::fftw};
  const auto plan = [&] { cf::Plan<c64>({.shape = {48}}, measuring); };
  plan();
  const std::string whole = fftw().wisdom().front();
  CHECK(fftw().adopt_wisdom({whole, ""}));

  // The heading and two entries.
  const std::string text = whole.substr(0, whole.find(")\n", whole.find(")\n") + 1)) + ")\n)\n";
  int refused = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (const char* other : {"f", "fff", "-", "", " "}) {
      for (const std::size_t lost : {0, 1}) {
        refused += fftw().adopt_wisdom({std::string(text).replace(at, lost, other), ""}) ? 0 : 1;
        fftw().wisdom();  // imports it
      }
    }
  }
  CHECK(refused > std::ssize(text));
  CHECK_NOTHROW(plan());
}

TEST_CASE("patient planning gives the same answer, and leaves FFTW's wisdom") {
  for (const cf::Effort effort : {cf::Effort::measure, cf::Effort::patient}) {
    const auto before = fftw().wisdom();
    Case c = case_of<double, c128>({.shape = {3, 10, 28}, .axes = {1, 2}}, targets().back());
    c.target.choice.engine = "fftw";
    c.effort = effort;
    CheckedPlan(c).verify();
    CHECK(fftw().wisdom() != before);
  }
}

TEST_CASE("a profile holds wisdom, and is ignored if that is damaged") {
  const Folder folder;
  const std::string path = folder / "profile.json";
  const Environment place("CROSSFFT_PROFILE", path);
  const cf::dispatch::Profile profile = cf::dispatch::measure_machine(
      {}, {.most_bytes = 1, .wisdom_seconds = 0.1, .race_seconds = 0.001});
  CHECK(profile.wisdom.front().find("fftwf_codelet") != std::string::npos);
  write_profile(profile, path);
  CHECK(cf::system_info().no_profile_reason.empty());

  std::string misspelt = contents_of(path);
  folder.write("profile.json", misspelt.insert(misspelt.find("_codelet"), "s"));
  CHECK(cf::system_info().no_profile_reason.find("wisdom has changed") != std::string::npos);

  cf::dispatch::Profile damaged = profile;
  std::string& wisdom = damaged.wisdom.front();
  wisdom.insert(wisdom.find("#x", wisdom.find('\n')) + 2, "fff");
  write_profile(damaged, path);
  CHECK(cf::system_info().no_profile_reason.find("wisdom") != std::string::npos);
  CHECK(cf::Plan<c64>({.shape = {64}}, on_fftw).decision().reason.find("wisdom") !=
        std::string::npos);
}

TEST_SUITE_END();
