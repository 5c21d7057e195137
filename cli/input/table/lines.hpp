#pragma once

#include "cli/input/file.hpp"

namespace cli {

/// Text as UTF-8, a line at a time, whichever way its lines end.
class LineReader {
 public:
  LineReader(InputFile file, const std::string& encoding);

  /// False at the end.
  bool next();

  /// A quoted cell that holds line breaks comes on one line.
  std::string_view text() const { return text_; }
  std::uint64_t number() const { return number_; }

 private:
  void refill();

  InputFile file_;
  std::shared_ptr<void> converter_;
  std::string undecoded_, buffer_;
  std::string_view text_;
  std::size_t next_ = 0;
  std::uint64_t number_ = 0;
  bool has_ended_ = false;
};

}  // namespace cli
