// A layout in cufftPlanMany's terms whose results land on input that has yet to be read.
#include <crossfft/crossfft.hpp>
#include <iostream>

namespace cf = crossfft;
using Complex = std::complex<double>;

int main() {
  cf::Many layout{.n = {5},
                  .inembed = {10},
                  .istride = 2,
                  .idist = 11,
                  .onembed = {8},
                  .ostride = 1,
                  .odist = 10,
                  .batch = 2};
  const cf::Plan<Complex> out_of_place(cf::from_many(layout));
  layout.in_place = true;
  const cf::Plan<Complex> in_place(cf::from_many(layout));

  std::vector<Complex> data(in_place.input_size());
  for (int j = 0; j < 20; ++j) data[j] = j;
  std::vector<Complex> expected(out_of_place.output_size());
  out_of_place.execute(data, expected);
  in_place.execute(data);

  double difference = 0;
  for (const int start : {0, 10}) {
    for (int k = start; k < start + 5; ++k) {
      std::cout << data[k] << (k < start + 4 ? ' ' : '\n');
      difference += std::abs(data[k] - expected[k]);
    }
  }
  std::cout << "in place and out of place differ by " << difference << '\n';
  return difference < 1e-12 && std::abs(data[10] - 75.0) < 1e-12 ? 0 : 1;
}
