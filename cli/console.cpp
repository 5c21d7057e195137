#include "cli/console.hpp"

#include <unistd.h>

#include <iostream>

#include "core/problem/element.hpp"

namespace cli {

std::string size_text(std::int64_t bytes) {
  using crossfft::core::KiB;
  using crossfft::core::MiB;
  const bool large = bytes >= MiB;
  return number_text(static_cast<double>(bytes) / (large ? double{MiB} : double{KiB})) +
         (large ? " MiB" : " KiB");
}

void print_table(const std::vector<std::vector<std::string>>& rows, std::ostream& to) {
  const auto letters = [](const std::string& text) -> std::size_t {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
  };
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], letters(row[i]));
  }
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - letters(row[i]), ' ');
      to << (i == 0 ? row[i] + padding : padding + "  " + row[i]);
    }
    to << '\n';
  }
}

void print_decision(const crossfft::Decision& decision) {
  std::cout << "backend  " << to_string(decision.backend) << "\nroute    " << decision.route;
  if (!decision.engine.empty()) std::cout << ", engine " << decision.engine;
  if (decision.threads > 1) std::cout << ", " << decision.threads << " threads";
  if (decision.chunk_bytes > 0) std::cout << ", chunks of " << size_text(decision.chunk_bytes);
  if (decision.gpu_share > 0) {
    std::cout << ", " << number_text(100 * decision.gpu_share, 2) << "% on the GPU";
  }
  std::cout << "\nreason   " << printable(decision.reason) << '\n';
}

ProgressLine::ProgressLine() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  if (is_terminal_) std::cerr << "\r\033[K";
}

void ProgressLine::show(const std::string& words) const {
  if (is_terminal_) std::cerr << "\r\033[K" << words;
}

}  // namespace cli
