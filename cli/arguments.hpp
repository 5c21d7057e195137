// What the command line asks for.
#pragma once

#include "cli/analysis/request.hpp"
#include "cli/commands/commands.hpp"

namespace cli {

enum Status { done, failed, wrong_usage };

enum class Command {
  none,
  spectrum,
  spectrogram,
  response,
  preview,
  fft,
  explain,
  info,
  tune,
  bench,
  run
};

/// Only the request of `command` is filled in.
struct Arguments {
  Command command = Command::none;  ///< none: the help, the version or a complaint was printed
  Status status = done;             ///< to end with in that case
  bool as_json = false;
  AnalysisRequest analysis;
  FftRequest fft;
  ExplainRequest explain;
  TuneRequest tune;
  BenchRequest bench;
  RunRequest run;
};

/// Throws UsageError for a value that a flag cannot take.
Arguments parse_arguments(int argc, char** argv);

}  // namespace cli
