#include "cli/input/table/lines.hpp"

#include <algorithm>
#include <stdexcept>

namespace cli {
namespace {

constexpr std::size_t longest_line = 1 << 20;
constexpr std::size_t text_block_bytes = 1 << 16;

/// By its byte-order mark, or by the zeros in its first characters. Null for anything else.
const char* utf16_name(std::string_view start) {
  const auto is_ascii = [&](std::size_t low) {
    for (std::size_t i = 0; i < std::min<std::size_t>(start.size(), 16); ++i) {
      if (i % 2 == low ? start[i] < '\t' : start[i] != 0) return false;
    }
    return start.size() >= 4;
  };
  if (start.starts_with("\xff\xfe") || is_ascii(0)) return "UTF-16LE";
  return start.starts_with("\xfe\xff") || is_ascii(1) ? "UTF-16BE" : nullptr;
}

bool ends_within_quotes(std::string_view line) {
  if (line.find('"') == std::string_view::npos || line.starts_with('#') ||
      std::count(line.begin(), line.end(), '"') % 2 == 0) {
    return false;
  }
  const std::size_t last = line.rfind('"');
  return last == 0 || std::string_view(",;\t|").find(line[last - 1]) != std::string_view::npos;
}

}  // namespace

bool looks_like_text(std::string_view start) {
  const auto count = [&](auto test) {
    return static_cast<std::size_t>(std::count_if(start.begin(), start.end(), test));
  };
  const auto is_control = [](unsigned char c) {
    return c < '\t' || (c > '\r' && c < ' ' && c != 0x1a) || c == 0x7f;
  };
  return utf16_name(start) != nullptr || 50 * count(is_control) <= start.size();
}

LineReader::LineReader(InputFile file) : file_(std::move(file)) {
  if (const char* const encoding = utf16_name(file_.read(16))) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
      throw std::runtime_error("this system cannot decode UTF-16; save the file as UTF-8");
    }
    converter_.reset(opened);
  }
  rewind();
}

void LineReader::rewind() {
  file_.seek(0);
  undecoded_.clear();
  bytes_.clear();
  next_ = number_ = 0;
}

bool LineReader::has_bytes() {
  if (next_ < bytes_.size()) return true;
  next_ = 0;
  bytes_ = file_.read(text_block_bytes);
  if (!converter_) return !bytes_.empty();

  undecoded_ += bytes_;
  bytes_.resize(2 * undecoded_.size());
  char* from = undecoded_.data();
  char* to = bytes_.data();
  std::size_t left = undecoded_.size();
  std::size_t room = bytes_.size();
  iconv(converter_.get(), &from, &left, &to, &room);
  if (left > 0 && left == undecoded_.size()) {
    throw std::runtime_error("its UTF-16 is damaged or cut short, near line " +
                             std::to_string(number_ + 1));
  }
  undecoded_.erase(0, undecoded_.size() - left);
  bytes_.resize(bytes_.size() - room);
  return !bytes_.empty();
}

bool LineReader::append_line() {
  if (!has_bytes()) return false;
  ++number_;
  for (bool is_ended = false; !is_ended && has_bytes();) {
    const auto start = bytes_.begin() + static_cast<std::ptrdiff_t>(next_);
    const auto end =
        std::find_if(start, bytes_.end(), [](char c) { return c == '\n' || c == '\r'; });
    text_.append(std::string_view(start, end));
    if (text_.size() > longest_line) {
      throw std::runtime_error("line " + std::to_string(number_) +
                               " is longer than 1 MiB; put one sample on each line");
    }
    is_ended = end != bytes_.end();
    next_ = end - bytes_.begin() + (is_ended ? 1 : 0);
    if (is_ended && *end == '\r' && has_bytes() && bytes_[next_] == '\n') ++next_;
  }
  return true;
}

bool LineReader::next() {
  constexpr int most_breaks = 8;
  text_.clear();
  if (!append_line()) return false;
  while (text_.starts_with("\xef\xbb\xbf")) text_.erase(0, 3);
  if (text_.ends_with('\x1a')) text_.pop_back();  // how DOS ends a file
  for (int breaks = 0; ends_within_quotes(text_); ++breaks) {
    text_ += ' ';
    if (breaks == most_breaks || !append_line()) {
      throw std::runtime_error("a quote is still open at line " + std::to_string(number_));
    }
  }
  return true;
}

}  // namespace cli
