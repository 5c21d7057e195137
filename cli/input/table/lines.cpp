

#include <iconv.h>

#include <cstring>

#include "cli/input/table/cells.hpp"

namespace cli {
namespace {

constexpr std::size_t longest_line = 1 << 20;

bool ends_within_quotes(std::string_view line) {
  if (std::ranges::count(line, '"') % 2 == 0 || line.starts_with('#')) return false;
  const std::size_t last = line.rfind('"');
  return last == 0 || std::string_view(",;\t|").find(line[last - 1]) != npos;
}

}  // namespace

LineReader::LineReader(InputFile file, const std::string& encoding) : file_(std::move(file)) {
  if (lower_case(encoding) == "utf-8") return;
  // Japanese and other double bytes pass for Windows-1252, which lacks five of them.
  const char* const to = encoding == "Windows-1252" ? "UTF-8//IGNORE" : "UTF-8";
  iconv_t opened = iconv_open(to, encoding.c_str());
  const bool is_unknown = reinterpret_cast<std::intptr_t>(opened) == -1;
  if (is_unknown) refuse("--encoding ", encoding, " is unknown; iconv -l lists the names");
  converter_.reset(opened, iconv_close);
}

void LineReader::refill() {
  buffer_.erase(0, std::exchange(next_, 0));
  const std::size_t start = buffer_.size();
  std::string& bytes = converter_ ? undecoded_ : buffer_;
  const std::size_t count = std::min(file_.size() - file_.place(), 4 * longest_line);
  bytes.resize(bytes.size() + count);
  has_ended_ = file_.read(std::span(bytes).last(count)) < 4 * longest_line;
  if (converter_) {
    std::size_t left = undecoded_.size();
    std::size_t room = 3 * left;
    buffer_.resize(start + room);
    char* from = undecoded_.data();
    char* to = &buffer_[start];
    for (std::size_t before = 0; left > 0 && left != std::exchange(before, left);) {
      iconv(converter_.get(), &from, &left, &to, &room);
    }
    refuse_if(left > (has_ended_ ? 0 : 8), "its text is damaged at byte ", file_.place() - left,
              ", or is not UTF-16 or whatever it seems; --encoding names another");
    undecoded_.erase(0, undecoded_.size() - left);
    buffer_.resize(buffer_.size() - room);
  }
  if (buffer_.find('\0', start) != npos) std::ranges::replace(buffer_, '\0', '\1');
}

LineReader LineReader::split_off() {
  constexpr std::size_t usual = 1 << 19;
  while (buffer_.size() - next_ <= 2 * longest_line && !has_ended_) refill();
  const std::size_t start = next_;
  const std::string_view ahead = std::string_view(buffer_).substr(start, usual);
  LineReader part;
  part.count_ = count_;
  part.has_ended_ = true;
  if (ahead.find('"') == npos) next_ += ahead.rfind('\n') + 1;  // since each line break is one
  unsigned breaks = 0;
  for (const char& c : ahead.substr(0, next_ - start)) {
    breaks += (c == '\n') | ((c == '\r') & ((&c)[1] != '\n'));
  }
  count_ += breaks;
  // The last part is not so short that it could lack the footer.
  while ((next_ - start < usual || buffer_.size() - next_ < usual / 8) && next()) continue;
  part.buffer_.assign(buffer_, start, next_ - start);
  return part;
}

bool LineReader::next() {
  constexpr std::uint64_t most_line_breaks = 8;
  while (buffer_.size() - next_ <= longest_line + 1 && !has_ended_) refill();
  const std::size_t start = next_;
  for (number_ = count_ + 1; next_ < buffer_.size() && count_ < number_ + most_line_breaks;) {
    std::size_t end = next_ + std::strcspn(&buffer_[next_], "\r\n\"");
    const bool is_quoted = ++count_ > number_ || buffer_[end] == '"';
    if (is_quoted) end += std::strcspn(&buffer_[end], "\r\n");
    if (end - start > longest_line) refuse("line ", number_, " is longer than 1 MiB");
    const bool is_pair = buffer_[end] == '\r' && buffer_[end + 1] == '\n';
    next_ = std::min(end + (is_pair ? 2 : 1), buffer_.size());
    text_ = {&buffer_[start], end - start};
    while (text_.starts_with("\ufeff")) text_.remove_prefix(3);
    if (text_.ends_with('\x1a')) text_.remove_suffix(1);  // how DOS ends a file
    if (!is_quoted || !ends_within_quotes(text_)) return true;
  }
  if (next_ > start) refuse("a quote is still open at line ", count_);
  return false;
}

}  // namespace cli
