#include "cli/json_answers.hpp"

#include <nlohmann/json.hpp>

#include "cli/analysis/findings.hpp"
#include "cli/commands/crossover.hpp"
#include "cli/commands/run_report.hpp"

namespace cli {
namespace {

using Json = nlohmann::ordered_json;

std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json json_of(const cf::Decision& decision) {
  return {{"backend", to_string(decision.backend)},
          {"route", decision.route},
          {"engine", decision.engine},
          {"reason", decision.reason},
          {"threads", decision.threads},
          {"chunk_bytes", decision.chunk_bytes},
          {"gpu_share", decision.gpu_share}};
}

/// Adds the counts of a row to `object`.
Json with_counts(Json object, const RunReport::Row& row) {
  object["plans"] = row.plans;
  for (std::size_t side = 0; side < row.sides.size(); ++side) {
    object[crossfft::fftw3::side_names[side]] = {{"runs", row.sides[side].count},
                                                 {"seconds", row.sides[side].seconds}};
  }
  return object;
}

}  // namespace

std::string analysis_json(const AnalysisRequest& request, const Findings& findings) {
  const SignalInfo& signal = findings.signal;
  const Curve& curve = findings.curve;
  Json answer = json_of(findings.decision);
  answer.update({{"sample_rate", signal.rate.value_or(1)},
                 {"unit", signal.unit},
                 {"samples", findings.samples},
                 {"complex", signal.is_complex},
                 {"signal", signal.part},
                 {"signal_unit", signal.signal_unit},
                 {"rms", findings.rms},
                 {"segment", findings.segment},
                 {"segments", findings.segments},
                 {"bin_width", findings.bin_width},
                 {"notes", signal.notes},
                 {"peaks", Json::array()}});
  if (signal.centre_frequency) answer["centre_frequency"] = *signal.centre_frequency;
  if (findings.band_rms) answer["band_rms"] = *findings.band_rms;
  if (request.takes_envelope) answer["envelope"] = true;
  for (const auto& [frequency, density, refined, amplitude] : findings.tones) {
    answer["peaks"].push_back({{"frequency", frequency},
                               {"power", density},
                               {"refined_frequency", refined},
                               {"amplitude", amplitude}});
  }
  for (const auto& [frequency, gain, phase, coherence] : findings.resonances) {
    answer["peaks"].push_back(
        {{"frequency", frequency}, {"gain", gain}, {"phase", phase}, {"coherence", coherence}});
  }
  if (const auto& reference = findings.reference) {
    answer.update({{"reference", reference->part}, {"reference_unit", reference->unit}});
  }
  if (const auto& times = findings.times) {
    answer.update({{"shape", Json::array({findings.segments, curve.values.size()})},
                   {"first_time", times->first},
                   {"time_step", times->step},
                   {"first_frequency", curve.frequencies[0]},
                   {"frequency_step", findings.bin_width}});
  }
  return json_text(answer);
}

std::string fft_json(const cf::Decision& decision, const std::vector<std::int64_t>& shape,
                     const std::string& dtype) {
  Json answer = json_of(decision);
  answer.update({{"shape", shape}, {"dtype", dtype}});
  return json_text(answer);
}

std::string explain_json(const cf::Decision& decision) {
  Json answer = json_of(decision);
  answer["candidates"] = Json::array();
  for (const cf::Candidate& candidate : decision.candidates) {
    answer["candidates"].push_back({{"backend", to_string(candidate.backend)},
                                    {"route", candidate.route},
                                    {"threads", candidate.threads},
                                    {"chunk_bytes", candidate.chunk_bytes},
                                    {"gpu_share", candidate.gpu_share},
                                    {"seconds", candidate.seconds}});
  }
  return json_text(answer);
}

std::string info_json(const cf::SystemInfo& system, const std::vector<cf::GpuInfo>& gpus) {
  Json list = Json::array();
  for (const cf::GpuInfo& gpu : gpus) list.push_back({{"name", gpu.name}, {"memory", gpu.memory}});
  return json_text({{"version", system.version},
                    {"cpu_library", system.cpu_library},
                    {"cores", system.cores},
                    {"gpu_library", system.gpu_library},
                    {"gpus", list},
                    {"no_gpu_reason", system.no_gpu_reason},
                    {"profile_path", system.profile_path},
                    {"no_profile_reason", system.no_profile_reason}});
}

std::string tune_json(const std::string& profile_path) {
  return json_text({{"profile_path", profile_path}});
}

std::string bench_json(const std::vector<Crossover>& rows, const std::string& machine) {
  Json answer{{"machine", machine}, {"rows", Json::array()}};
  for (const auto& [spec, seconds, for_host, for_pinned] : rows) {
    Json times;
    for (std::size_t i = 0; i < ways.size(); ++i) {
      times[ways[i].key] = seconds[i] ? Json(seconds[i].value_or(0)) : Json();
    }
    using List = std::vector<std::int64_t>;
    answer["rows"].push_back(
        {{"type", spec.type},
         {"precision", spec.precision},
         {"shape", List(spec.transform.shape)},
         {"axes", List(spec.transform.axes)},
         {"seconds", times},
         {"decisions", {{"host", json_of(for_host)}, {"pinned", json_of(for_pinned)}}}});
  }
  return json_text(answer);
}

std::string run_json(const RunReport& report) {
  Json transforms = Json::array();
  for (const RunReport::Row& row : report.transforms) {
    transforms.push_back(with_counts({{"transform", row.name}}, row));
    transforms.back()["reason"] = row.reason;
  }
  Json answer = with_counts({{"status", report.status},
                             {"seconds", report.seconds},
                             {"cuda_started", report.gpu_planning.count > 0},
                             {"gpu_planning_seconds", report.gpu_planning.seconds}},
                            total_of(report.transforms));
  answer["transforms"] = transforms;
  return json_text(answer);
}

std::string preview_json(const Preview& preview, const Notes& notes) {
  Json answer;
  for (const auto& [topic, line] : preview) answer[topic] = line;
  answer["notes"] = notes;
  return json_text(answer);
}

}  // namespace cli
