#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace testing {

inline std::string contents_of(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

/// A path within the project's sources.
inline std::string source_path(const std::string& path) {
  const char* const root = std::getenv("CROSSFFT_TEST_SOURCES");
  return (root != nullptr ? root : ".") + ('/' + path);
}

/// An empty folder that goes, with all in it, at the end of the scope.
class Folder {
 public:
  Folder() : path_(std::filesystem::temp_directory_path() / "crossfft-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return path_ + '/' + name; }
  std::ptrdiff_t file_count() const {
    return std::distance(std::filesystem::directory_iterator(path_), {});
  }

  std::string write(const std::string& name, const std::string& bytes) const {
    std::ofstream(*this / name, std::ios::binary) << bytes;
    return *this / name;
  }

 private:
  std::string path_;
};

/// What `work` writes to the standard error stream.
template <class Work>
std::string printed_errors(const Work& work) {
  const Folder folder;
  const int before = dup(STDERR_FILENO);
  const int file = creat((folder / "errors").c_str(), 0600);
  dup2(file, STDERR_FILENO);
  work();
  dup2(before, STDERR_FILENO);
  close(file);
  close(before);
  return contents_of(folder / "errors");
}

/// Sets an environment variable for a scope. Afterwards it is as before, or empty.
class Environment {
 public:
  Environment(const char* name, const std::string& value) : name_(name) {
    if (const char* const before = std::getenv(name)) before_ = before;
    setenv(name, value.c_str(), 1);
  }
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment() { setenv(name_, before_.c_str(), 1); }

 private:
  const char* name_;
  std::string before_;
};

}  // namespace testing
