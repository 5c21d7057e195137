// The only file that includes CLI11, which is slow to compile.
#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <iostream>

#include "cli/input/readers.hpp"
#include "cli/input/table/cells.hpp"
#include "cli/pattern.hpp"
#include "cli/usage_error.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

using Text = const std::string&;
using Names = std::vector<std::string>;

template <class T>
struct Named {
  const char* name;
  T value;
};

/// The help lists the names in this order.
template <class T>
void add_named(CLI::App& command, Text flag, T& value, std::initializer_list<Named<T>> choices,
               Text help) {
  Names names;
  for (const Named<T>& choice : choices) names.emplace_back(choice.name);
  const auto choose = [&value, kept = std::vector(choices)](Text name) {
    for (const Named<T>& choice : kept) {
      if (name == choice.name) value = choice.value;
    }
  };
  command.add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember(names));
}

/// In decimal, whatever zeros lead it.
std::int64_t whole_number(std::string_view text, Text flag, std::int64_t least, std::int64_t most) {
  std::int64_t number = 0;
  const auto parsed = std::from_chars(text.begin(), text.end(), number);
  if (parsed.ec == std::errc{} && parsed.ptr == text.end() && number >= least && number <= most) {
    return number;
  }
  throw UsageError(flag + " has \"" + std::string(text) + "\", but needs a whole number from " +
                   std::to_string(least) + " to " + std::to_string(most));
}

constexpr std::int64_t most_count = std::int64_t{1} << 48;

template <class T>
CLI::Option* add_count(CLI::App& command, Text flag, T& value, std::int64_t least, Text help,
                       std::int64_t most = most_count) {
  return command
      .add_option_function<std::string>(
          flag, [=, &value](Text text) { value = whole_number(text, flag, least, most); }, help)
      ->type_name("N");
}

CLI::Option* add_list(CLI::App& command, Text flag, cf::Extents& list, char separator, Text help) {
  const auto parse = [=, &list](Text text) {
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = text.find(separator, start);
      list.push_back(whole_number(text.substr(start, end - start), flag, separator == 'x' ? 0 : -8,
                                  most_count));
    }
  };
  return command.add_option_function<std::string>(flag, parse, help)
      ->type_name(std::string("N") + separator + "...");
}

void add_choices(CLI::App& command, cf::Options& options) {
  add_named(command, "--policy", options.policy,
            {{"automatic", cf::Policy::automatic()},
             {"by_size", cf::Policy::by_size()},
             {"cpu", cf::Policy::cpu()},
             {"gpu", cf::Policy::gpu()},
             {"measure", cf::Policy::measure()}},
            "How the backend is chosen (automatic)");
  add_named(command, "--engine", options.engine,
            {{"automatic", cf::Engine::automatic},
             {"fftw", cf::Engine::fftw},
             {"simd", cf::Engine::simd}},
            "The code that transforms on the CPU (automatic)");
}

CLI::Option* add_transform(CLI::App& command, TransformSpec& spec) {
  CLI::Option* const shape = add_list(command, "--shape", spec.transform.shape, 'x',
                                      "The signal's extents, such as 2048x8192");
  add_list(command, "--axes", spec.transform.axes, ',',
           "The axes transformed, from 0 (all); the others are the batch")
      ->needs(shape);
  command.add_option("--type", spec.type, "Complex, real forward or real inverse (c2c)")
      ->check(CLI::IsMember(Names{"c2c", "r2c", "c2r"}))
      ->needs(shape);
  command.add_option("--precision", spec.precision, "Float or double (f32)")
      ->check(CLI::IsMember(Names{"f32", "f64"}))
      ->needs(shape);
  return shape;
}

void add_signal(CLI::App& command, SignalRequest& signal) {
  command
      .add_option("FILE", signal.path,
                  "Audio, a table, NPY, MAT, SigMF or raw samples, or an archive of one; - is "
                  "standard input")
      ->required();
  command.add_option_function<double>(
      "--rate", [&](double rate) { signal.rate = rate; },
      "Samples a second, in place of the file's");
  command.add_option("--column", signal.column, "A table's column: its name, or its number from 1");
  add_count(command, "--channel", signal.channel, 1, "A recording's channel, from 1 (1)", 1 << 16);
  command.add_option("--member", signal.member,
                     "A file in an archive, or an array in an NPZ or MAT file");
  const auto set_format = [&](Text name) {
    if (name != lower_case(name) || !matches(name, type_pattern)) {
      throw UsageError("--format is " + excerpt(name) +
                       ", but must be a type such as cu8, ci8, ci16, cf32, i16, f32 or f64_be");
    }
    signal.format = name;
  };
  command.add_option_function<std::string>(
      "--format", set_format, "The type of raw samples, such as cu8, ci16, cf32, i16 or f32");
  command.add_flag("--preview")
      ->description("Show how the file is understood, and analyse nothing");
  add_named(command, "--gaps", signal.gaps,
            {{"interpolate", Gaps::interpolate}, {"zero", Gaps::zero}},
            "Fill missing values, which are otherwise refused");
  command.add_flag("--allow-truncated", signal.allow_truncated,
                   "Use what there is of a recording that ends early");
  command.add_option("--encoding", signal.encoding, "Of a table's text, as iconv names it");
  add_named(command, "--separator", signal.separator,
            {{"bar", '|'}, {"comma", ','}, {"semicolon", ';'}, {"space", ' '}, {"tab", '\t'}},
            "Between a table's cells, where that is in doubt");
  add_named(command, "--decimal", signal.decimal, {{"comma", ','}, {"point", '.'}},
            "A table's decimal mark, where that is in doubt");
  add_count(command, "--skip", signal.skip, 0, "Lines to pass over at the top of a table");
}

cf::Window window_named(Text name) {
  if (name == "hann") return cf::Window::hann;
  if (name == "rectangular") return cf::Window::rectangular;
  if (name == "hamming") return cf::Window::hamming;
  if (name == "blackman") return cf::Window::blackman;
  if (name == "flat_top" || name == "flattop" || name == "flat-top") return cf::Window::flat_top;
  constexpr double like_blackman = 8.6;
  if (name == "kaiser") return cf::Window::kaiser(like_blackman);
  if (const auto beta = name.starts_with("kaiser:")
                            ? number_in(std::string_view(name).substr(name.find(':') + 1), '.')
                            : NAN;
      beta >= 0 && beta <= 700) {
    return cf::Window::kaiser(beta);
  }
  throw UsageError("--window is " + excerpt(name) +
                   ", but must be hann, rectangular, hamming, blackman, flat_top, kaiser or "
                   "kaiser:BETA (0 to 700)");
}

/// `needs` says in words what `is_right` asks.
CLI::Option* add_number(CLI::App& command, Text flag, const std::function<void(double)>& keep,
                        bool (*is_right)(double), Text needs, Text help) {
  const auto parse = [=](Text text) {
    const double number = number_in(text, '.');
    if (!std::isfinite(number) || !is_right(number) || text.find(',') != npos) {
      throw UsageError(flag + " is " + excerpt(text) + ", but must be " + needs);
    }
    keep(number);
  };
  return command.add_option_function<std::string>(flag, parse, help)->type_name("X");
}

void add_band(CLI::App& command, Text flag, const std::function<void(cf::Band)>& keep, Text help) {
  const auto parse = [=](Text text) {
    const auto end_in = [](Text end, double open) {
      return end.empty() ? open : number_in(end, '.');
    };
    const std::size_t colon = text.find(':');
    const cf::Band band{end_in(text.substr(0, colon), -HUGE_VAL),
                        end_in(text.substr(colon + 1), HUGE_VAL)};
    if (colon == npos || !(band.low < band.high) || text.find(',') != npos) {
      throw UsageError(flag + " is " + excerpt(text) +
                       ", but must be two rising frequencies, such as 10:1000");
    }
    keep(band);
  };
  command.add_option_function<std::string>(flag, parse, help)->type_name("LO:HI");
}

void add_calibration(CLI::App& command, Text prefix, Calibration& calibration, Text whose) {
  add_number(
      command, prefix + "gain", [&](double gain) { calibration.gain = gain; },
      [](double gain) { return std::abs(gain) >= 1e-15 && std::abs(gain) <= 1e15; },
      "a factor from 1e-15 to 1e15, of either sign", "Multiplies " + whose + " samples (1)");
  command.add_option_function<std::string>(
      prefix + "unit", [&](Text unit) { calibration.unit = unit; },
      "The unit of " + whose + " samples, in place of the file's");
}

void add_overlap(CLI::App& command, AnalysisRequest& request) {
  const auto parse = [&](Text text) {
    if (!text.ends_with('%') && text.find('.') == npos) {
      request.settings.overlap = whole_number(text, "--overlap", 0, most_count);
      return;
    }
    request.overlap_percent = number_in(std::string_view(text).substr(0, text.size() - 1), '.');
    if (!text.ends_with('%') || !(request.overlap_percent >= 0 && request.overlap_percent < 100)) {
      throw UsageError("--overlap is " + excerpt(text) +
                       ", but must be a number of samples, or a part below 100% such as 75%");
    }
  };
  command
      .add_option_function<std::string>("--overlap", parse,
                                        "Samples that segments share, or a percentage (50%)")
      ->type_name("N");
}

void add_analysis(CLI::App& command, AnalysisRequest& request) {
  cf::WelchSettings& settings = request.settings;
  add_signal(command, request.signal);
  add_number(
      command, "--start", [&](double time) { request.start = time; },
      [](double time) { return time >= 0; }, "a number of seconds, 0 or more",
      "Seconds to pass over at the start (0)");
  add_number(
      command, "--duration", [&](double time) { request.duration = time; },
      [](double time) { return time > 0; }, "a number of seconds above 0",
      "Seconds to analyse (all)");
  add_calibration(command, "--", request.calibration, "the signal's");
  add_count(command, "--segment", settings.segment, 2,
            "Samples in a segment (4096, or all if fewer)");
  add_overlap(command, request);
  command.add_option_function<std::string>(
      "--window", [&](Text name) { settings.window = window_named(name); },
      "hann (the default), rectangular, hamming, blackman, flat_top or kaiser:BETA");
  add_named(command, "--detrend", settings.detrend,
            {{"constant", cf::Detrend::constant},
             {"linear", cf::Detrend::linear},
             {"none", cf::Detrend::none}},
            "What is removed from each segment (constant)");
  add_band(
      command, "--band", [&](cf::Band band) { request.band = band; },
      "The frequencies shown and searched for peaks (all)");
  add_count(command, "--peaks", request.peaks, 1, "How many to list (5)");
  command.add_flag("--linear", request.is_linear, "Plot the values themselves, not decibels");
  command.add_flag_callback(
      "--log-frequency", [&] { request.is_log_frequency = true; },
      "Plot on a logarithmic frequency axis");
  add_choices(command, request.options);
  command
      .add_option("-o,--output", request.outputs, "Write .csv, .npy, .png or .svg; may be repeated")
      ->allow_extra_args(false);
}

/// The same, for one signal's powers.
void add_powers(CLI::App& command, AnalysisRequest& request) {
  add_analysis(command, request);
  add_named(command, "--scaling", request.scaling,
            {{"density", Scaling::density},
             {"power", Scaling::power},
             {"amplitude", Scaling::amplitude},
             {"rms", Scaling::rms}},
            "What the plots and the outputs show (density)");
  add_named(
      command, "--average", request.settings.average,
      {{"mean", cf::Average::mean}, {"median", cf::Average::median}, {"max", cf::Average::max}},
      "Over the segments (mean); a median takes at most 2^26 samples");
  command.add_flag("--envelope", request.takes_envelope,
                   "Analyse the envelope, of at most 2^26 samples");
  add_band(
      command, "--envelope-band",
      [&](cf::Band band) {
        request.envelope_band = band;
        request.takes_envelope = true;
      },
      "Analyse the envelope of just those frequencies");
  CLI::Option* const iq =
      command.add_flag("--iq", request.is_iq, "Two channels or columns are I and Q");
  command
      .add_flag("--wrapped", request.signal.is_wrapped,
                "A table is one series, with several values to a line")
      ->excludes(iq);
}

void add_response(CLI::App& command, AnalysisRequest& request) {
  add_analysis(command, request);
  command
      .add_option("--reference", request.reference,
                  "The system's input: a column, or a channel from 1")
      ->required();
  add_calibration(command, "--reference-", request.reference_calibration, "the reference's");
  command
      .add_flag_callback(
          "--linear-frequency", [&] { request.is_log_frequency = false; },
          "Plot on a linear frequency axis, not Bode's logarithmic one")
      ->excludes("--log-frequency");
}

void add_fft(CLI::App& command, FftRequest& request) {
  command.add_option("IN", request.input, "An NPY file; - is standard input")->required();
  command.add_option("OUT", request.output, "The NPY file to write")->required();
  add_list(command, "--axes", request.axes, ',', "The axes transformed, from 0 (all)");
  command.add_flag("--inverse", request.inverse, "From bins to samples");
  command.add_flag("--real", request.real,
                   "The samples are real, and the last axis has n/2 + 1 bins");
  add_count(command, "--length", request.length, 1,
            "Samples along the last axis transformed; a real inverse needs it");
  add_named(command, "--norm", request.norm,
            {{"backward", cf::Norm::backward},
             {"forward", cf::Norm::forward},
             {"none", cf::Norm::none},
             {"ortho", cf::Norm::ortho}},
            "Which direction is scaled (backward)");
  add_choices(command, request.options);
}

void add_explain(CLI::App& command, ExplainRequest& request) {
  add_transform(command, request.spec)->required();
  add_named(
      command, "--memory", request.options.memory,
      {{"device", cf::Memory::device}, {"host", cf::Memory::host}, {"pinned", cf::Memory::pinned}},
      "Where the data lies (host)");
  add_count(command, "--runs", request.options.expected_runs, 0,
            "How often the plan will run (0: many times)");
  add_choices(command, request.options);
  command.add_flag("--assume-gpu", request.assume_gpu, "Decide as if a GPU were present");
  command.add_option("--profile", request.profile, "Decide for the machine of this profile");
}

void add_bench(CLI::App& command, BenchRequest& request) {
  CLI::Option* const shape = add_transform(command, request.spec);
  add_count(command, "--largest", request.largest, 64, "Points at which the sweep ends (2^24)")
      ->excludes(shape);
  add_choices(command, request.options);
  command.add_option("-o,--output", request.outputs,
                     "Also write a .json report, or a .png or .svg plot; may be repeated");
}

void add_run(CLI::App& command, RunRequest& request) {
  command.add_flag("--report", request.report,
                   "Say afterwards, on stderr, which transforms ran where");
  command.add_option("-o,--output", request.output, "Write the report here instead");
  command.add_option("--policy", request.policy, "How the backend is chosen (automatic)")
      ->check(CLI::IsMember(Names{"automatic", "cpu", "gpu", "by_size", "measure"}));
  command
      .add_option("--threads", request.threads,
                  "Let the simd engine use that many, if the program gave FFTW fewer")
      ->check(CLI::Range(1, 1 << 16));
  command.allow_extras()->footer("The program and its arguments follow --.");
}

/// Takes what follows `run ... --` off the arguments, since it is not ours to parse.
std::vector<char*> split_off_program(int& argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "run") return {};
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  argc = static_cast<int>(dashes - argv);
  return {std::min(dashes + 1, end), end};
}

/// `strays` are the words before `--` that are no option.
void check_program(const RunRequest& request, const std::vector<std::string>& strays) {
  if (strays.empty() && !request.program.empty()) return;
  throw UsageError(
      (strays.empty() ? "no program is named" : excerpt(strays.front()) + " is no option of run") +
      "; write crossfft run [OPTIONS] -- PROGRAM [ARGUMENTS]");
}

}  // namespace

Arguments parse_arguments(int argc, char** argv) {
  Arguments arguments;
  arguments.run.program = split_off_program(argc, argv);

  CLI::App app("Fourier transforms on the CPU or the GPU, whichever is faster", "crossfft");
  app.set_version_flag("--version", CROSSFFT_VERSION);
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
    return printable(error.what()) + "\nRun with --help for more information.\n";
  });
  const auto add = [&](Command command, Text name, Text help) -> CLI::App& {
    CLI::App* const added = app.add_subcommand(name, help);
    added->add_flag("--json", arguments.as_json, "Answer in JSON");
    return *added->callback([&arguments, command, added] {
      const CLI::Option* const preview = added->get_option_no_throw("--preview");
      arguments.command = preview != nullptr && preview->count() > 0 ? Command::preview : command;
    });
  };
  add_powers(
      add(Command::spectrum, "spectrum", "A recording's Welch spectrum: its peaks and a plot"),
      arguments.analysis);
  add_powers(add(Command::spectrogram, "spectrogram", "The same over time, written to a file"),
             arguments.analysis);
  add_response(add(Command::response, "response",
                   "The frequency response between two signals, and their coherence"),
               arguments.analysis);
  add_fft(add(Command::fft, "fft", "Transform the array in an NPY file"), arguments.fft);
  add_explain(add(Command::explain, "explain", "Where a transform would run, and why"),
              arguments.explain);
  add(Command::info, "info", "What was found on this machine");
  add(Command::tune, "tune", "Measure this machine and store its profile")
      .add_option("-o,--output", arguments.tune.output, "Store it here instead");
  add_bench(add(Command::bench, "bench", "Time the CPU against the GPU"), arguments.bench);
  CLI::App& run =
      add(Command::run, "run",
          "Run an FFTW program unchanged, on the simd engine or the GPU where that pays");
  add_run(run, arguments.run);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    arguments.status = app.exit(error) == 0 ? done : wrong_usage;
    return arguments;
  }
  if (arguments.command == Command::spectrogram && arguments.analysis.outputs.empty()) {
    throw UsageError("--output is required");
  }
  if (arguments.command == Command::run) check_program(arguments.run, run.remaining());
  if (arguments.command == Command::none) {
    std::cerr << app.help();
    arguments.status = wrong_usage;
  }
  return arguments;
}

}  // namespace cli
