#include "cli/input/file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

namespace cli {

InputFile::InputFile(const std::string& path)
    : InputFile(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb")) {}

InputFile::InputFile(std::FILE* file) {
  struct stat status {};
  if (file == nullptr) refuse(std::strerror(errno));
  file_.reset(file, [](std::FILE* open) { std::fclose(open); });
  if (fstat(fileno(file), &status) != 0) refuse(std::strerror(errno));
  const bool is_pipe = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode);
  if (!S_ISREG(status.st_mode) && !is_pipe) refuse("it is not an ordinary file or a pipe");
  // Standard input may have been read in part, and then only the rest counts.
  if (!is_pipe && lseek(fileno(file), 0, SEEK_CUR) == 0) size_ = status.st_size;
  reader_ = [from = fileno(file), streams = !size_](off_t at, std::span<char> bytes) {
    char* const to = bytes.data();
    const auto count = streams ? ::read(from, to, bytes.size()) : pread(from, to, bytes.size(), at);
    if (count < 0) refuse(std::strerror(errno));
    return static_cast<std::size_t>(count);
  };
}

void InputFile::append(std::string_view bytes) {
  const std::string doing = "cannot keep it in a temporary file (TMPDIR says where): ";
  if (!file_) {
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "crossfft-XXXXXX";
    if (error) refuse(doing, error.message());
    std::FILE* const file = fdopen(mkstemp(name.data()), "w+b");
    if (file == nullptr || unlink(name.c_str()) != 0) refuse(doing, std::strerror(errno));
    *this = InputFile(file);
  }
  const std::size_t written = std::fwrite(bytes.data(), 1, bytes.size(), file_.get());
  if (written < bytes.size() || std::fflush(file_.get()) != 0) refuse(doing, std::strerror(errno));
  size_ = size() + written;
}

void InputFile::make_seekable(const std::function<bool(std::string_view)>& promising) {
  InputFile copy;
  for (bool goes_on = !size_; goes_on;) {
    const std::string block = read(4 << 20);
    goes_on = !block.empty() && (copy.size() > 0 || !promising || promising(block));
    copy.append(block);
  }
  if (!size_) *this = std::move(copy);
}

std::string InputFile::path() {
  if (!file_) seek(0).size_.reset();
  make_seekable();
  return "/proc/self/fd/" + std::to_string(fileno(file_.get()));
}

InputFile InputFile::joined(std::vector<Extent> extents) const {
  std::vector<std::uint64_t> starts{0};
  for (const Extent& extent : extents) starts.push_back(starts.back() + extent.size);
  const auto reader = [=, whole = *this](std::uint64_t offset, std::span<char> bytes) mutable {
    const std::size_t i = std::ranges::upper_bound(starts, offset) - starts.begin() - 1;
    whole.seek(extents[i].start + offset - starts[i]);
    return whole.read(bytes.first(std::min(bytes.size(), starts[i + 1] - offset)));
  };
  return {reader, starts.back()};
}

std::size_t InputFile::read(std::span<char> bytes) {
  if (size_) bytes = bytes.first(std::min(bytes.size(), *size_ - std::min(place_, *size_)));
  std::size_t count = 0;
  for (std::size_t more = 1; more > 0 && count < bytes.size(); count += more, place_ += more) {
    more = reader_(place_, bytes.subspan(count));
  }
  return count;
}

std::string InputFile::read(std::size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(read(bytes));
  return bytes;
}

std::uint64_t InputFile::read_number(std::size_t bytes, bool big_endian) {
  std::string digits = read(bytes);
  if (!big_endian) std::reverse(digits.begin(), digits.end());
  std::uint64_t number = 0;
  for (const unsigned char digit : digits) number = number << 8 | digit;
  return number;
}

}  // namespace cli
