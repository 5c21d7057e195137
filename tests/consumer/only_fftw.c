/* A program that knows only FFTW. */
#include <fftw3.h>

int main(void) {
  double ramp[] = {1, 2, 3, 4};
  fftw_complex bins[3];
  fftw_plan plan = fftw_plan_dft_r2c_1d(4, ramp, bins, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return !(bins[0][0] == 10 && bins[1][1] == 2 && bins[2][0] == -2);
}
