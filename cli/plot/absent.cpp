#include <stdexcept>

#include "cli/plot/plots.hpp"

namespace cli {

std::string no_plot_reason() {
  return "this command was built without Cairo, which draws plots; install libcairo2-dev and "
         "rebuild";
}

std::string plot_spectrum(const Curve& /*curve*/, bool /*as_svg*/) {
  throw std::runtime_error(no_plot_reason());
}

std::string plot_response(const Curve& /*gain*/, std::span<const double> /*phase*/,
                          std::span<const double> /*coherence*/, bool /*as_svg*/) {
  throw std::runtime_error(no_plot_reason());
}

std::string plot_spectrogram(const Picture& /*picture*/, const Curve& /*average*/,
                             double /*first_time*/, double /*time_step*/, bool /*as_svg*/) {
  throw std::runtime_error(no_plot_reason());
}

std::string plot_crossover(const std::vector<Crossover>& /*sweep*/, const std::string& /*machine*/,
                           bool /*as_svg*/) {
  throw std::runtime_error(no_plot_reason());
}

}  // namespace cli
