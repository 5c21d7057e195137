#include "cli/input/file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

namespace cli {
namespace {

[[noreturn]] void fail_with_errno(const std::string& doing = {}) {
  throw std::runtime_error(doing + std::generic_category().message(errno));
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : file_(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb")) {
  struct stat status {};
  if (!file_ || fstat(descriptor(), &status) != 0) fail_with_errno();
  if (S_ISREG(status.st_mode)) {
    // Standard input may have been read in part, and then only the rest counts.
    if (lseek(descriptor(), 0, SEEK_CUR) == 0) size_ = status.st_size;
  } else if (!S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode)) {
    throw std::runtime_error("it is not an ordinary file or a pipe");
  }
}

void InputFile::make_seekable(bool (*promising)(std::string_view)) {
  if (size_) return;
  const std::string doing = "cannot keep it in a temporary file (TMPDIR says where): ";
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "crossfft-XXXXXX";
  if (error) throw std::runtime_error(doing + error.message());
  decltype(file_) copy(fdopen(mkstemp(name.data()), "w+b"));
  if (!copy) fail_with_errno(doing);
  unlink(name.c_str());

  std::vector<char> block(4 << 20);
  std::uint64_t total = 0;
  for (std::size_t count = 0; (count = read(block)) > 0;) {
    if (std::fwrite(block.data(), 1, count, copy.get()) != count) fail_with_errno(doing);
    const bool is_first = std::exchange(total, total + count) == 0;
    if (is_first && promising != nullptr && !promising({block.data(), count})) break;
  }
  if (std::fflush(copy.get()) != 0) fail_with_errno(doing);
  file_ = std::move(copy);
  size_ = total;
  seek(0);
}

std::size_t InputFile::read(std::span<char> bytes) {
  const std::size_t count =
      bytes.empty() ? 0 : std::fread(bytes.data(), 1, bytes.size(), file_.get());
  if (std::ferror(file_.get()) != 0) fail_with_errno();
  return count;
}

std::string InputFile::read(std::size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(read(bytes));
  return bytes;
}

void InputFile::seek(std::uint64_t offset) {
  if (fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0) fail_with_errno();
}

}  // namespace cli
