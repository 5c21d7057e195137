#pragma once

#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// A file that appears whole, when it is committed, or not at all.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// "png" for "plot.PNG".
  const std::string& extension() const { return extension_; }
  bool is_plot() const { return extension_ == "png" || extension_ == "svg"; }

  void write(std::string_view bytes);
  template <class T>
  void write(const T* numbers, std::size_t count) {
    write({reinterpret_cast<const char*>(numbers), count * sizeof(T)});
  }
  void rewind();
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_, extension_, target_, draft_;
  std::FILE* file_ = nullptr;
};

/// Throws unless the path ends in one of the extensions, this build can write that kind, and it is
/// not the input. It is for before the work, which may take a while.
void check_output(const std::string& path, std::initializer_list<std::string_view> extensions,
                  const std::string& input = {});

/// Of a row-major array in this machine's byte order, such as "f8". Its size depends on the rank
/// alone, so that it can be written again once the extents are known.
std::string npy_header(const std::string& type, const std::vector<std::int64_t>& shape);

}  // namespace cli
