// Runs the command that the arguments name, and turns failures into exit statuses.
#include <iostream>

#include "cli/arguments.hpp"
#include "cli/usage_error.hpp"
#include "cli/wording.hpp"
#include "core/system/failure.hpp"

namespace cli {
namespace {

int run_command(const Arguments& arguments) {
  const bool as_json = arguments.as_json;
  switch (arguments.command) {
    case Command::preview: run_preview(arguments.analysis, as_json); break;
    case Command::none: return arguments.status;
    case Command::run: return run_program(arguments.run, as_json);
    case Command::spectrum: run_spectrum(arguments.analysis, as_json); break;
    case Command::spectrogram: run_spectrogram(arguments.analysis, as_json); break;
    case Command::response: run_response(arguments.analysis, as_json); break;
    case Command::fft: run_fft(arguments.fft, as_json); break;
    case Command::explain: run_explain(arguments.explain, as_json); break;
    case Command::info: run_info(as_json); break;
    case Command::tune: run_tune(arguments.tune, as_json); break;
    case Command::bench: run_bench(arguments.bench, as_json); break;
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return done;
}

Status complain(std::string_view message, Status status) {
  std::cerr << "crossfft: " << printable(crossfft::core::cause(message)) << '\n';
  return status;
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) {
  try {
    return cli::run_command(cli::parse_arguments(argc, argv));
  } catch (const cli::UsageError& error) {
    return cli::complain(error.what(), cli::wrong_usage);
  } catch (const std::bad_alloc&) {
    return cli::complain("there is not enough memory", cli::failed);
  } catch (const std::exception& error) {
    return cli::complain(error.what(), cli::failed);
  }
}
