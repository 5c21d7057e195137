#include "cli/wording.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/nowide/utf/convert.hpp>

namespace cli {
namespace {

using boost::nowide::utf::convert_string;

std::u32string characters(std::string_view text) {
  return convert_string<char32_t>(text.data(), text.data() + text.size());
}

std::string utf8(std::u32string_view text) {
  return convert_string<char>(text.data(), text.data() + text.size());
}

}  // namespace

std::string printable(std::string_view text) {
  std::u32string all = characters(text);
  const auto is_control = [](char32_t c) { return c < ' ' || (c >= 0x7f && c < 0xa0); };
  std::replace_if(all.begin(), all.end(), is_control, U'?');
  for (const char32_t banned : {0xfffe, 0xffff}) std::ranges::replace(all, banned, U'\ufffd');
  return utf8(all);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  const std::u32string start = characters(text.substr(0, 4 * longest + 4));
  return '"' + utf8(start.substr(0, longest)) + (start.size() > longest ? "...\"" : "\"");
}

std::string listed(const std::vector<std::string>& items, bool quoted) {
  constexpr std::size_t most = 20;
  std::string list;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
    list.append(i == 0 ? "" : ", ").append(quoted ? excerpt(items[i]) : items[i]);
  }
  return items.size() > most ? list + ", ..." : list;
}

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part) {
  if (text.find(old_part) != npos) boost::algorithm::replace_all(text, old_part, new_part);
}

}  // namespace cli
