// MATLAB's MAT files, through matio.
#include <matio.h>

#include <bit>
#include <cstring>

#include "cli/input/readers.hpp"

namespace cli {

Signal open_matlab(InputFile file, const SignalRequest& request) {
  constexpr std::string_view kinds = "??????ffiuiuiuiu";  // by matio's class
  static std::string damage;                              // which it tells only its log
  Mat_LogInitFunc("crossfft", [](int /*level*/, char* words) { damage = ": " + excerpt(words); });
  const auto check = [](auto* result) {
    if (result != nullptr && damage.empty()) return result;
    refuse("it is no MAT file, or is damaged or cut short", std::exchange(damage, {}));
  };
  const std::shared_ptr<mat_t> mat(Mat_Open(file.path().c_str(), MAT_ACC_RDONLY), Mat_Close);
  using Variable = std::shared_ptr<matvar_t>;
  const auto is_plain = [](const Variable& variable) {
    return variable->class_type >= MAT_C_DOUBLE && variable->class_type <= MAT_C_UINT64;
  };
  Notes signals, others;
  while (const Variable found{Mat_VarReadNextInfo(check(mat.get())), Mat_VarFree}) {
    const bool is_signal = is_plain(found) && Mat_VarGetSize(found.get()) > 16;
    if (found->name && *found->name) (is_signal ? signals : others).emplace_back(found->name);
  }
  check(mat.get());
  return open_member(signals, others, request, [&](const std::string& name) {
    const Variable array(check(Mat_VarReadInfo(mat.get(), name.c_str())), Mat_VarFree);
    if (!is_plain(array)) refuse(excerpt(name), " is no plain array; save the signal as one");
    const std::size_t size = Mat_VarGetSize(array.get());
    check_unpacked(static_cast<double>(size), file.size());
    check(Mat_VarReadDataAll(mat.get(), array.get()) == 0 ? array->data : nullptr);
    const NumberType type{kinds[array->class_type], Mat_SizeOfClass(array->class_type),
                          array->isComplex != 0, std::endian::native == std::endian::big};
    // matio keeps the real and the imaginary parts apart.
    const auto interleave = [=](std::uint64_t at, std::span<char> bytes) {
      const auto* parts = type.is_complex ? static_cast<void**>(array->data) : &array->data;
      const char* const from = static_cast<char*>(parts[at / type.bytes % type.width()]);
      const std::size_t count = std::min(bytes.size(), type.is_complex ? type.bytes : size - at);
      std::memcpy(bytes.data(), from + at / type.sample_bytes() * type.bytes, count);
      return count;
    };
    const ArrayHeader header{type, true, {array->dims, array->dims + array->rank}};
    return open_array({interleave, size}, header, request);
  });
}

}  // namespace cli
