#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "cli/wording.hpp"

namespace cli {

struct Extent {
  std::uint64_t start, size;
};

/// An ordinary file, a pipe or a part of another file. Each copy keeps its own place in it.
class InputFile {
 public:
  /// Gives at least one byte from that offset, unless the file ends there.
  using Reader = std::function<std::size_t(std::uint64_t offset, std::span<char> bytes)>;

  InputFile() : size_(0) {}
  /// "-" is standard input.
  explicit InputFile(const std::string& path);
  InputFile(Reader reader, std::uint64_t size) : reader_(std::move(reader)), size_(size) {}

  /// To a file that began empty: a temporary one, which has no name.
  void append(std::string_view bytes);
  /// Copies a pipe, which may never end: so only a few MiB unless they are `promising`.
  void make_seekable(const std::function<bool(std::string_view start)>& promising = {});
  /// For a library that opens files itself. It holds while this file or a copy lives.
  std::string path();
  /// Those extents, one after the other.
  InputFile joined(std::vector<Extent> extents) const;

  /// 0 for a pipe.
  std::uint64_t size() const { return size_.value_or(0); }
  std::uint64_t place() const { return place_; }
  InputFile& seek(std::uint64_t offset) { return place_ = offset, *this; }

  /// Fills `bytes`, unless the file ends first. Returns how many it read.
  std::size_t read(std::span<char> bytes);
  std::string read(std::size_t most);
  /// An unsigned integer of that many bytes.
  std::uint64_t read_number(std::size_t bytes, bool big_endian = false);

 private:
  explicit InputFile(std::FILE* file);

  std::shared_ptr<std::FILE> file_;

  Reader reader_;
  std::optional<std::uint64_t> size_;
  std::uint64_t place_ = 0;
};

}  // namespace cli
