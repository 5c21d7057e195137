#include "tests/scipy/oracle.hpp"

#include <sys/stat.h>

#include <cstdio>
#include <iomanip>

#include "tests/support/files.hpp"

namespace testing {
namespace {

constexpr const char* python = R"("${CROSSFFT_TEST_PYTHON:-python3}")";

/// One process answers all questions, since importing SciPy takes longer than the tests.
class Oracle {
 public:
  Oracle() {
    const std::string pipe = folder_ / "answers";
    const Environment script("ORACLE", source_path("tests/scipy/oracle.py"));
    const Environment answers("ANSWERS", pipe);
    if (mkfifo(pipe.c_str(), 0600) == 0) {
      questions_ = popen(text(python, R"( "$ORACLE" >"$ANSWERS")").c_str(), "we");
    }
    if (questions_ == nullptr) throw std::runtime_error("cannot start Python");
    answers_.open(pipe);
  }
  ~Oracle() { pclose(questions_); }

  Array ask(const std::string& question) {
    std::fputs((question + '\n').c_str(), questions_);
    std::fflush(questions_);
    Array answer;
    std::istringstream shape = next_line();
    for (std::int64_t extent = 0; shape >> extent;) answer.shape.push_back(extent);
    std::istringstream parts = next_line();
    for (double re = 0, im = 0; parts >> re >> im;) answer.values.emplace_back(re, im);
    return answer;
  }

 private:
  std::istringstream next_line() {
    std::string line;
    if (!std::getline(answers_, line)) throw std::runtime_error("Python gave no answer");
    return std::istringstream(line);
  }

  Folder folder_;
  std::FILE* questions_ = nullptr;
  std::ifstream answers_;
};

std::string literal(const Array& array) {
  std::ostringstream list;
  list << std::setprecision(17) << std::showpoint << std::showpos;
  for (const c128 value : array.values) {
    list << value.real();
    if (!array.is_real) list << value.imag() << 'j';
    list << ',';
  }
  return '[' + list.str() + ']';
}

Array evaluate(const std::string& expression, const Array& x, const Array& h) {
  static Oracle oracle;
  const std::string shape = x.shape.empty() ? "0" : listed(x.shape);
  return oracle.ask(text("(\"", expression, "\",", shape, ',', literal(x), ',', literal(h), ')'));
}

}  // namespace

std::string why_no_scipy() {
  if (std::system(text(python, " -c 'import scipy' 2>/dev/null").c_str()) == 0) return {};
  return "Python has no SciPy; set CROSSFFT_TEST_PYTHON to one that has";
}

std::string listed(const cf::Extents& extents) {
  std::string list = "[";
  for (const std::int64_t extent : extents) list += text(extent, ',');
  return list + ']';
}

void check_same(const Array& found, const std::string& expression, const Array& x, const Array& h) {
  INFO(expression << " with x of shape " << listed(x.shape));
  const Array expected = evaluate(expression, x, h);
  REQUIRE(listed(found.shape) == listed(expected.shape));
  REQUIRE(found.values.size() == expected.values.size());
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < found.values.size(); ++i) {
    error += std::norm(found.values[i] - expected.values[i]);
    size += std::norm(expected.values[i]);
  }
  // The promised bound for 2^16 points. SciPy's own rounding counts here too.
  CHECK(std::sqrt(error) <= 64 * found.epsilon * std::sqrt(size));
}

bool holds(const std::string& expression) {
  return evaluate(expression, {}, {}).values.at(0) != 0.0;
}

}  // namespace testing
