#include "tests/command/run.hpp"

#include <sys/wait.h>

namespace testing {

Outcome run(const std::string& arguments) {
  const Folder folder;
  const std::string line =
      "\"$CROSSFFT_TEST_COMMAND\" >" + folder / "out" + " 2>" + folder / "error " + arguments;
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents_of(folder / "out"),
          contents_of(folder / "error")};
}

json answer(const std::string& arguments) {
  const Outcome outcome = run(arguments + " --json");
  INFO(arguments);
  CHECK(outcome.error == "");
  REQUIRE(outcome.status == 0);
  return json::parse(outcome.out);
}

void check_fails(int status, const std::string& words, const std::string& arguments) {
  const Outcome outcome = run(arguments);
  INFO(arguments << ": " << outcome.error);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK(outcome.error.find(words) != std::string::npos);
}

}  // namespace testing

int main(int argc, char** argv) { return testing::run_tests(argc, argv); }
