#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace cli {

/// An ordinary file or a pipe; "-" is standard input.
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  /// Copies what a pipe holds to a temporary file, which has no name. A pipe may never end, so the
  /// copy stops after its first few MiB unless those are `promising`.
  void make_seekable(bool (*promising)(std::string_view start) = nullptr);

  /// Nothing for a pipe.
  std::optional<std::uint64_t> size() const { return size_; }
  int descriptor() const { return fileno(file_.get()); }

  /// Fills `bytes`, unless the file ends first. Returns how many it read.
  std::size_t read(std::span<char> bytes);
  std::string read(std::size_t most);
  void seek(std::uint64_t offset);

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::unique_ptr<std::FILE, Close> file_;
  std::optional<std::uint64_t> size_;
};

}  // namespace cli
