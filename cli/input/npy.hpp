// NumPy's file of one array.
#pragma once

#include "cli/input/binary.hpp"

namespace cli {

struct NpyHeader {
  NumberType type;
  bool is_column_major = false;
  std::vector<std::int64_t> shape{};
  std::uint64_t count = 1;       ///< of elements; its bytes do not overflow, but need not be there
  std::uint64_t data_start = 0;  ///< which the file is left at
};

bool is_npy(std::string_view start);
NpyHeader read_npy_header(InputFile& file);

/// For a row-major array in this machine's byte order, such as "f8". Its size depends on the rank
/// alone, so that it can be written again once the extents are known.
std::string npy_header(const std::string& type, const std::vector<std::int64_t>& shape);

}  // namespace cli
