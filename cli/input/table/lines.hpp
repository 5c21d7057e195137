#pragma once

#include "cli/input/file.hpp"

namespace cli {

/// Text as UTF-8, a line at a time, whichever way its lines end.
class LineReader {
 public:
  LineReader(InputFile file, const std::string& encoding);

  /// False at the end.
  bool next();

  /// Hands some hundred KiB of the next lines to a reader of their own.
  LineReader split_off();
  bool is_at_end() const { return has_ended_ && next_ == buffer_.size(); }

  /// With the line breaks of its quoted cells.
  std::string_view text() const { return text_; }
  std::uint64_t number() const { return number_; }

 private:
  LineReader() = default;
  void refill();

  InputFile file_;
  std::shared_ptr<void> converter_;
  std::string undecoded_, buffer_;
  std::string_view text_;
  std::size_t next_ = 0;
  std::uint64_t number_ = 0, count_ = 0;  // of the text's first line, and of its last
  bool has_ended_ = false;
};

}  // namespace cli
