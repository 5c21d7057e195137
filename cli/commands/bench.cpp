// Times the CPU against the GPU: one transform, or the documented ones and a sweep of lengths.
#include <deque>
#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/commands/crossover.hpp"
#include "cli/console.hpp"
#include "cli/json_answers.hpp"
#include "cli/output_file.hpp"
#include "cli/plot/plots.hpp"
#include "cli/usage_error.hpp"

namespace cli {
namespace {

std::string name_of(const TransformSpec& spec) {
  const cf::Extents& axes = spec.transform.axes;
  return spec.type + ' ' + spec.precision + ' ' + joined(spec.transform.shape, "x") +
         (axes.empty() ? "" : ", axes " + joined(axes, ","));
}

void print_rows(const std::vector<Crossover>& rows) {
  std::vector<std::vector<std::string>> table{
      {"", "", "GPU", "GPU", "GPU", "chosen for", "chosen for"},
      {"transform", "CPU", "pageable", "pinned", "resident", "pageable", "pinned"}};
  for (const Crossover& row : rows) {
    auto& cells = table.emplace_back(1, name_of(row.spec));
    for (const auto& seconds : row.seconds) cells.push_back(seconds ? time_text(*seconds) : "-");
    cells.insert(cells.end(), {row.for_host.route, row.for_pinned.route});
  }
  print_table(table);
}

std::vector<Crossover> measure_all(const std::vector<TransformSpec>& specs,
                                   const cf::Options& options) {
  const ProgressLine progress;
  std::vector<Crossover> rows;
  for (const TransformSpec& spec : specs) {
    progress.show(static_cast<double>(rows.size()) / static_cast<double>(specs.size()),
                  name_of(spec));
    rows.push_back(measure_crossover(spec, options));
  }
  return rows;
}

}  // namespace

void run_bench(const BenchRequest& request, bool as_json) {
  const bool has_sweep = request.spec.transform.shape.empty();
  std::deque<OutputFile> files;
  for (const std::string& path : request.outputs) {
    check_output(path, {"json", "png", "svg"});
    if (files.emplace_back(path).extension() != "json" && !has_sweep) {
      throw UsageError("the plot is of the sweep, which --shape replaces");
    }
  }
  std::vector<TransformSpec> specs{request.spec};
  if (has_sweep) {
    specs = {{.transform = {.shape = {1024}}},
             {.type = "r2c", .transform = {.shape = {1024, 1024}, .axes = {1}}},
             {.transform = {.shape = {2048, 8192}, .axes = {1}}},
             {.transform = {.shape = {8, 1024, 1024}, .axes = {1, 2}}}};
  } else {
    check_usage(request.spec);
  }
  const auto sweep_start = std::ssize(specs);
  for (std::int64_t n = 64; has_sweep && n <= request.largest; n *= 2) {
    specs.push_back({.transform = {.shape = {n}}});
  }
  const std::vector<Crossover> rows = measure_all(specs, request.options);

  const cf::SystemInfo system = cf::system_info();
  const std::string machine =
      std::to_string(system.cores) + " CPU cores, " +
      (system.gpus > 0 ? cf::gpu_info().name : "no GPU: " + system.no_gpu_reason);
  const std::string report = bench_json(rows, machine);
  std::cout << (as_json ? report : machine + "\n\n");
  if (!as_json) print_rows(rows);
  for (OutputFile& file : files) {
    file.write(file.extension() == "json" ? report
                                          : plot_crossover({rows.begin() + sweep_start, rows.end()},
                                                           machine, file.extension() == "svg"));
    file.commit();
  }
}

}  // namespace cli
