// Each command's answer in JSON. Only the source of this file includes the JSON library for them,
// since that is slow to compile.
#pragma once

#include <crossfft/decision.hpp>
#include <crossfft/system.hpp>
#include <string>
#include <vector>

namespace cli {

struct Crossover;
struct Findings;
struct RunReport;

std::string analysis_json(const Findings& findings);
std::string fft_json(const crossfft::Decision& decision, const std::vector<std::int64_t>& shape,
                     const std::string& dtype);
std::string explain_json(const crossfft::Decision& decision);
std::string info_json(const crossfft::SystemInfo& system,
                      const std::vector<crossfft::GpuInfo>& gpus);
std::string tune_json(const std::string& profile_path);
std::string bench_json(const std::vector<Crossover>& rows, const std::string& machine);
std::string run_json(const RunReport& report);

/// As the answers give any text: with U+FFFD for the bytes that are not UTF-8.
std::string valid_utf8(const std::string& text);

}  // namespace cli
