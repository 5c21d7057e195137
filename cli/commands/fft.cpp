// One transform from an NPY file to another, as numpy.fft's fftn, ifftn, rfftn and irfftn.
#include <iostream>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/input/readers.hpp"
#include "cli/json_answers.hpp"
#include "cli/output_file.hpp"
#include "cli/usage_error.hpp"
#include "interop/any_plan.hpp"

namespace cli {
namespace {

/// Writes `width` numbers for each element: a real one that is given two gets an imaginary 0.
template <class Number>
void read_array(InputFile& file, const ArrayHeader& header, std::size_t width, void* array) {
  constexpr std::uint64_t block_elements = 1 << 16;
  const bool adds_zeros = width > header.type.width();
  auto* next = static_cast<Number*>(array);
  std::vector<double> numbers;
  for (std::uint64_t start = 0; start < header.count; start += block_elements) {
    const std::size_t count = std::min(block_elements, header.count - start);
    const std::string bytes = file.read(count * header.type.sample_bytes());
    if (bytes.size() < count * header.type.sample_bytes()) {
      throw std::runtime_error("the input has shrunk while it was read");
    }
    numbers.resize(count * header.type.width());
    decode(header.type, bytes.data(), numbers);
    for (const double number : numbers) {
      *next++ = static_cast<Number>(number);
      if (adds_zeros) *next++ = 0;
    }
  }
}

cf::Transform transform_of(const FftRequest& request, const ArrayHeader& header) {
  cf::Transform transform{
      .shape = header.shape,
      .axes = request.axes,
      .direction = request.inverse ? cf::Direction::inverse : cf::Direction::forward,
      .norm = request.norm};
  const auto check_shape = [&](const std::string& name) {
    const std::string fault = fault_in(transform.shape, transform.axes, name);
    if (!fault.empty()) throw std::runtime_error(fault);
  };
  check_axes_exist(transform.shape, transform.axes, "the array");
  check_shape("the array");
  if (header.is_column_major && header.count > 0) {
    for (std::int64_t stride = 1; const std::int64_t extent : header.shape) {
      transform.in_strides.push_back(std::exchange(stride, stride * extent));
    }
  }
  if (request.length) {
    const std::int64_t rank = std::ssize(header.shape);
    transform.in_shape = transform.shape;
    transform.shape[(rank + (request.axes.empty() ? -1 : request.axes.back())) % rank] =
        *request.length;
    check_shape("with that --length, the array");
  }
  return transform;
}

}  // namespace

void run_fft(const FftRequest& request, bool as_json) {
  if (request.real && request.inverse && !request.length) {
    throw UsageError(
        "a real inverse needs --length: n bins stand for 2n - 2 samples or for 2n - 1");
  }
  check_output(request.output, {"npy"}, request.input);
  OutputFile output(request.output);
  std::optional<InputFile> file;
  ArrayHeader header;
  try {
    file.emplace(request.input).make_seekable([](auto start) {
      return start.starts_with(npy_magic);
    });
    header = read_npy_header(*file);
    const std::uint64_t present = (file->size() - file->place()) / header.type.sample_bytes();
    if (present < header.count) {
      throw std::runtime_error("it ends after " + std::to_string(present) + " of its " +
                               counted(header.count, "element"));
    }
    if (request.real && !request.inverse && header.type.is_complex) {
      throw std::runtime_error(
          "its array is complex, but --real without --inverse takes a real one");
    }
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(request.input + ": " + error.what());
  }

  // As in NumPy, floats keep their precision and integers become double.
  const TransformSpec spec{request.real ? (request.inverse ? "c2r" : "r2c") : "c2c",
                           header.type.kind == 'f' && header.type.bytes <= 4 ? "f32" : "f64",
                           transform_of(request, header)};
  const cf::interop::AnyPlan plan(spec.in(), spec.out(), spec.transform,
                                  {.policy = request.options.policy,
                                   .expected_runs = 1,
                                   .may_overwrite_input = true,
                                   .engine = request.options.engine});
  const std::size_t out_bytes = cf::core::bytes_of(spec.out());
  cf::Buffer<char> result(plan.output_size() * out_bytes);
  cf::Buffer<char> array(header.count * cf::core::bytes_of(spec.in()));
  (spec.precision == "f32" ? read_array<float> : read_array<double>)(*file, header,
                                                                     cf::core::width_of(spec.in()),
                                                                     array.data());
  plan.run({{array.data(), header.count}}, {{result.data(), plan.output_size()}}, nullptr);
  array = {};  // leaves room for the file's pages

  const std::string dtype = text(spec.type == "c2r" ? "f" : "c", out_bytes);
  const std::vector<std::int64_t>& shape = plan.output_shape();
  output.write(npy_header(dtype, shape));
  output.write(result.data(), result.size());
  output.commit();
  if (as_json) {
    std::cout << fft_json(plan.decision(), shape, dtype);
    return;
  }
  std::cout << "wrote    " << printable(request.output) << ": " << joined(shape, "x") << " of "
            << dtype << '\n';
  print_decision(plan.decision());
}

}  // namespace cli
