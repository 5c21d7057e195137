// Each command's answer in JSON. They are written in one file, since the JSON library is slow to
// compile.
#pragma once

#include <crossfft/decision.hpp>
#include <crossfft/system.hpp>
#include <string>
#include <vector>

#include "cli/input/source.hpp"

namespace cli {

struct AnalysisRequest;
struct Crossover;
struct Findings;
struct RunReport;

std::string analysis_json(const AnalysisRequest& request, const Findings& findings);
std::string fft_json(const crossfft::Decision& decision, const std::vector<std::int64_t>& shape,
                     const std::string& dtype);
std::string explain_json(const crossfft::Decision& decision);
std::string info_json(const crossfft::SystemInfo& system,
                      const std::vector<crossfft::GpuInfo>& gpus);
std::string tune_json(const std::string& profile_path);
std::string bench_json(const std::vector<Crossover>& rows, const std::string& machine);
std::string run_json(const RunReport& report);
std::string preview_json(const Preview& preview, const Notes& notes);

}  // namespace cli
