#include "cli/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <csignal>
#include <filesystem>

#include "cli/input/readers.hpp"
#include "cli/plot/plots.hpp"
#include "cli/usage_error.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

constinit std::array<std::atomic<const char*>, 16> drafts{};

void remove_drafts(int signal) {
  for (const auto& draft : drafts) {
    if (const char* const path = draft) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Leaves alone those that are ignored or have a handler, as a sanitizer's or a profiler's do.
void catch_fatal_signals() {
  constexpr std::array harmless{SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
  for (int signal = 1; signal < NSIG; ++signal) {
    if (std::find(harmless.begin(), harmless.end(), signal) != harmless.end()) continue;
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_DFL) std::signal(signal, remove_drafts);
  }
}

void swap_draft(const char* from, const char* to) {
  for (auto& draft : drafts) {
    if (const char* expected = from; draft.compare_exchange_strong(expected, to)) return;
  }
}

std::string extension_of(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  return dot == std::string::npos ? "" : lower_case(path.substr(dot + 1));
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), extension_(extension_of(path_)) {
  std::error_code ignored;
  target_ = fs::is_symlink(path_, ignored) ? fs::weakly_canonical(path_, ignored).string() : path_;
  struct stat status {};
  const bool exists = stat(target_.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    throw std::runtime_error("cannot write " + path_ + ": it is not an ordinary file");
  }
  if (exists && access(target_.c_str(), W_OK) != 0) fail();

  std::signal(SIGXFSZ, SIG_IGN);  // so that the write fails instead
  catch_fatal_signals();
  draft_ = fs::path(target_).replace_filename(".crossfft-XXXXXX");
  const int descriptor = mkstemp(draft_.data());
  if (descriptor < 0) fail();
  swap_draft(nullptr, draft_.c_str());
  const mode_t mask = umask(0);
  umask(mask);
  fchmod(descriptor, exists ? status.st_mode & 0777 : 0666 & ~mask);
  file_ = fdopen(descriptor, "wb");
  if (file_ == nullptr) throw std::bad_alloc();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
  swap_draft(draft_.c_str(), nullptr);
}

void OutputFile::fail() const {
  throw std::runtime_error("cannot write " + path_ + ": " + std::generic_category().message(errno));
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::rewind() {
  if (std::fseek(file_, 0, SEEK_SET) != 0) fail();
}

void OutputFile::commit() {
  if (std::fflush(file_) != 0 || fsync(fileno(file_)) != 0 ||
      std::rename(draft_.c_str(), target_.c_str()) != 0) {
    fail();
  }
  draft_.clear();
}

void check_output(const std::string& path, std::initializer_list<std::string_view> extensions,
                  const std::string& input) {
  const std::string extension = extension_of(path);
  if (std::find(extensions.begin(), extensions.end(), extension) == extensions.end()) {
    std::string list;
    for (const std::string_view known : extensions) {
      list.append(list.empty() ? "." : (known == extensions.end()[-1] ? " or ." : ", ."))
          .append(known);
    }
    throw UsageError("the output is " + path + ", but must end in " + list);
  }
  if ((extension == "png" || extension == "svg") && !no_plot_reason().empty()) {
    throw std::runtime_error(no_plot_reason());
  }
  std::error_code ignored;
  if (fs::equivalent(path, input == "-" ? "/dev/stdin" : input, ignored)) {
    throw UsageError("the output " + path + " is the input; name another file");
  }
}

std::string npy_header(const std::string& type, const std::vector<std::int64_t>& shape) {
  constexpr std::size_t prefix = 10;
  constexpr std::size_t alignment = 64;
  std::string text = std::string("{'descr': '") +
                     (std::endian::native == std::endian::big ? '>' : '<') + type +
                     "', 'fortran_order': False, 'shape': (";
  const std::size_t most = prefix + text.size() + 21 * shape.size() + 4;
  for (const std::int64_t extent : shape) text += std::to_string(extent) + ", ";
  text += ")}";
  text.resize((most + alignment - 1) / alignment * alignment - prefix - 1, ' ');
  text += '\n';
  return std::string(npy_magic) +
         std::string{1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)} +
         text;
}

}  // namespace cli
