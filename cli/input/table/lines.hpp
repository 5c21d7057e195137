#pragma once

#include <iconv.h>

#include <string_view>

#include "cli/input/file.hpp"

namespace cli {

/// Judges by a file's first bytes.
bool looks_like_text(std::string_view start);

/// Text in UTF-16 or any extension of ASCII, a line at a time, whichever way its lines end.
class LineReader {
 public:
  /// The file must be seekable.
  explicit LineReader(InputFile file);

  void rewind();

  /// False at the end.
  bool next();

  /// UTF-16 comes as UTF-8. A quoted cell that holds line breaks comes on one line.
  const std::string& text() const { return text_; }
  std::uint64_t number() const { return number_; }

 private:
  bool append_line();
  bool has_bytes();

  InputFile file_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  std::string undecoded_, bytes_, text_;
  std::size_t next_ = 0;
  std::uint64_t number_ = 0;
};

}  // namespace cli
