// Compressed files and archives. A member is unpacked as it is read.
#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <clocale>

#include "cli/input/readers.hpp"

namespace cli {
namespace {

constexpr std::size_t unpacked_block = 1 << 16;

/// Goes through an archive once.
struct Unpacker {
  Unpacker(InputFile& file, bool has_members) : reader(archive_read_new(), archive_read_free) {
    for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                               archive_read_support_filter_xz, archive_read_support_filter_zstd,
                               archive_read_support_format_zip, archive_read_support_format_raw}) {
      support(reader.get());
    }
    if (has_members) archive_read_support_format_tar(reader.get());
    check(archive_read_open_filename(reader.get(), file.path().c_str(), unpacked_block));
  }

  la_ssize_t check(la_ssize_t status) const {
    if (status >= 0) return status;
    const char* const cause = archive_error_string(reader.get());
    refuse("it cannot be unpacked: ", cause != nullptr ? cause : "it is damaged or cut short");
  }

  bool next() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);  // for the names
    const locale_t usual = uselocale(utf8);
    const int status = archive_read_next_header(reader.get(), &entry);
    uselocale(usual);
    return status == ARCHIVE_WARN || check(status) != ARCHIVE_EOF;
  }

  bool read() {
    start += block.size();
    check_unpacked(static_cast<double>(start), archive_filter_bytes(reader.get(), -1));
    block.resize(unpacked_block);
    block.resize(check(archive_read_data(reader.get(), block.data(), block.size())));
    return !block.empty();
  }

  /// Unpacks the rest of a member, which shows its true size and any damage.
  std::uint64_t measure() {
    while (read()) continue;
    return start;
  }

  std::shared_ptr<archive> reader;
  archive_entry* entry = nullptr;
  std::string block;
  std::uint64_t start = 0;  ///< of the block
};

/// libarchive passes over gzip's checksum.
void check_gzip(InputFile& file) {
  const std::shared_ptr<gzFile_s> gzip(gzopen(file.path().c_str(), "r"), gzclose);
  std::string block(unpacked_block, '\0');
  while (const int count = gzread(gzip.get(), block.data(), unpacked_block)) {
    if (count < 0) refuse("it cannot be unpacked: it is damaged, or its checksum is wrong");
    check_unpacked(static_cast<double>(gztell(gzip.get())), gzoffset(gzip.get()));
  }
}

/// To go back in a member is to unpack it again.
InputFile member_file(InputFile whole, std::size_t index, bool has_members = true) {
  auto from_start = [=]() mutable {
    Unpacker unpacker(whole, has_members);
    for (std::size_t i = 0; i <= index; ++i) unpacker.next();
    return unpacker;
  };
  const auto at = std::make_shared<Unpacker>(from_start());
  const auto reader = [=](std::uint64_t offset, std::span<char> bytes) mutable {
    if (offset < at->start) *at = from_start();
    while (offset >= at->start + at->block.size() && at->read()) continue;
    return at->block.copy(bytes.data(), bytes.size(), offset - at->start);
  };
  return {reader, at->measure()};
}

}  // namespace

Signal open_archive(InputFile file, const SignalRequest& request) {
  constexpr std::size_t most_members = 10000;
  if (InputFile(file).read(2) == "\x1f\x8b") check_gzip(file);
  SignalRequest inner = request;
  Notes names, signals, others;
  for (Unpacker unpacker(file, true); unpacker.next();) {
    if (archive_format(unpacker.reader.get()) == ARCHIVE_FORMAT_RAW) break;
    if (names.size() == most_members) refuse("it has more than ", most_members, " members");
    if (archive_filter_count(unpacker.reader.get()) > 1) unpacker.measure();  // within the limit
    const char* const stored = archive_entry_pathname(unpacker.entry);
    std::string& name = names.emplace_back(std::string_view(stored ? stored : "?").substr(0, 1024));
    if (matches(name, "^(xl/workbook|content.xml)")) refuse("it is a workbook; save it as CSV");
    const bool is_scalar = name.ends_with(".npy") && archive_entry_size(unpacker.entry) <= 128 + 8;
    if (name.ends_with(".npy")) name.resize(name.size() - 4);
    if (archive_entry_filetype(unpacker.entry) == AE_IFREG &&
        !matches(name, R"((^|/)(__MACOSX/|\.[^./])|\.sigmf-data$)")) {
      (is_scalar || matches(name, "(^|/)(readme|licen.e)\\b") ? others : signals).push_back(name);
    }
  }
  if (names.empty()) {  // one compressed file, whose zeros may have passed for the end of a tar
    inner.path.resize(std::min(inner.path.rfind('.'), inner.path.size()));
    return open_by_kind(member_file(file, 0, false), inner, true);
  }
  const auto open = [&](const std::string& name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) refuse("it has no member ", excerpt(name));
    return member_file(file, found - names.begin());
  };
  const auto is_other = [](const std::string& name) { return !name.ends_with(".sigmf-meta"); };
  if (!std::ranges::all_of(signals, is_other)) {
    std::ranges::copy_if(signals, std::back_inserter(others), is_other);
    std::erase_if(signals, is_other);
  }
  return open_member(signals, others, request, [&](const std::string& name) {
    inner.path = name;
    if (is_other(name)) return open_by_kind(open(name), inner, true);
    const auto beside = [&](const std::string& other) {
      const std::string path = name.substr(0, name.rfind('/') + 1) + other;
      const bool is_there = !other.empty() && std::ranges::count(names, path) > 0;
      return open(is_there ? path : name.substr(0, name.size() - 4) + "data");
    };
    return open_sigmf(open(name), beside, inner);
  });
}

}  // namespace cli
