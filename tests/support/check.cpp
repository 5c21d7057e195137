#define DOCTEST_CONFIG_IMPLEMENT
#include "tests/support/check.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <mutex>
#include <sstream>
#include <thread>
#include <vector>

namespace testing {
namespace {

std::string& skip_reason() {
  static std::string reason;
  return reason;
}

class TapReporter final : public doctest::IReporter {
 public:
  explicit TapReporter(const doctest::ContextOptions& /*options*/) {}

  void report_query(const doctest::QueryData& query) override {
    for (unsigned i = 0; i < query.num_data; ++i) report(true, query.data[i]->m_name);
    std::cout << "1.." << count_ << std::endl;
  }
  void test_run_end(const doctest::TestRunStats& /*stats*/) override {
    std::cout << "1.." << count_ << std::endl;
  }

  void test_case_start(const doctest::TestCaseData& test) override {
    name_ = test.m_name;
    complaints_ = 0;
    skip_reason().clear();
  }
  void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
    const bool asserted = stats.numAssertsCurrentTest > 0 || !skip_reason().empty();
    if (!asserted) complain("the test asserts nothing");
    report(stats.failure_flags == 0 && asserted, name_);
    if (stats.seconds > 3) {
      std::cout << "# took " << static_cast<int>(stats.seconds) << " s" << std::endl;
    }
  }

  void test_case_exception(const doctest::TestCaseException& thrown) override {
    complain(name_ + " threw: " + thrown.error_string.c_str());
  }
  void log_assert(const doctest::AssertData& a) override {
    if (a.m_failed) {
      complain(place(a.m_file, a.m_line) + a.m_expr + " with " + a.m_decomp.c_str() +
               a.m_exception.c_str());
    }
  }
  void log_message(const doctest::MessageData& m) override {
    complain(place(m.m_file, m.m_line) + m.m_string.c_str());
  }

  void test_run_start() override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}

 private:
  static std::string place(const char* file, int line) {
    return std::string(file) + ":" + std::to_string(line) + ": ";
  }

  void report(bool passed, const std::string& name) {
    std::cout << (passed ? "ok " : "not ok ") << ++count_ << " - " << name;
    if (passed && !skip_reason().empty()) std::cout << " # SKIP " << skip_reason();
    std::cout << std::endl;
  }

  void complain(const std::string& words) {
    constexpr int most_complaints = 12;
    const std::lock_guard lock(mutex_);
    if (++complaints_ > most_complaints) return;
    std::stringstream all;
    all << words;
    for (int i = 0; i < get_num_active_contexts(); ++i) {
      get_active_contexts()[i]->stringify(&(all << "\n  "));
    }
    for (std::string line; std::getline(all, line);) std::cout << "# " << line << std::endl;
  }

  std::mutex mutex_;
  std::string name_;
  int count_ = 0;
  int complaints_ = 0;
};

}  // namespace

void skip(const std::string& reason) { skip_reason() = reason; }

int run_tests(int argc, char** argv, const std::string& reason_to_skip) {
  doctest::registerReporter<TapReporter>("tap", 0, true);
  std::vector<const char*> arguments(argv, argv + argc);
  arguments.push_back("--reporters=tap");
  if (!reason_to_skip.empty()) arguments.push_back("--list-test-cases");
  doctest::Context context(static_cast<int>(arguments.size()), arguments.data());
  skip(reason_to_skip);
  return context.run();
}

void check_error(cf::Errc code, const std::string& words, const std::function<void()>& call) {
  INFO("expecting an error with: " << words);
  try {
    call();
    FAIL_CHECK("nothing was thrown");
  } catch (const cf::Error& error) {
    const std::string message = error.what();
    INFO(message);
    CHECK(error.code() == code);
    CHECK(message.find(words) != std::string::npos);
  }
}

std::int64_t setting(const char* name, std::int64_t otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr ? std::stoll(value) : otherwise;
}

void on_seeds(std::int64_t usual_count, const std::function<void(std::int64_t)>& test) {
  const std::int64_t first = setting("CROSSFFT_TEST_SEED", 1);
  const std::int64_t count = setting("CROSSFFT_TEST_CASES", usual_count);
  for (std::int64_t seed = first; seed < first + count; ++seed) {
    INFO("again with CROSSFFT_TEST_SEED=" << seed << " CROSSFFT_TEST_CASES=1");
    test(seed);
  }
}

bool succeeds_in_child(const std::function<bool()>& work) {
  constexpr unsigned patience_seconds = 120;
  std::cout.flush();
  const pid_t child = fork();
  if (child == 0) {
    for (const int fatal : {SIGABRT, SIGSEGV}) std::signal(fatal, SIG_DFL);
    alarm(patience_seconds);
    try {
      _exit(work() ? 0 : 1);
    } catch (const std::exception& error) {
      std::cout << "# the child threw: " << error.what() << std::endl;
      _exit(1);
    }
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

void on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) {
    threads.emplace_back([&work, i] {
      try {
        work(i);
      } catch (const std::exception& error) {
        FAIL_CHECK("thread " << i << " threw: " << std::string(error.what()));
      }
    });
  }
}

}  // namespace testing
