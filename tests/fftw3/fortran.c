/* Calls FFTW's legacy Fortran layer as gfortran would. */
#include <fftw3.h>

void dfftw_plan_dft_r2c_1d_(fftw_plan* plan, const int* n, double* in, fftw_complex* out,
                            const int* flags);
void dfftw_execute_(const fftw_plan* plan);
void dfftw_execute_dft_r2c_(const fftw_plan* plan, double* in, fftw_complex* out);
void dfftw_destroy_plan_(fftw_plan* plan);

int main(void) {
  static double ramp[4] = {1, 2, 3, 4};
  static fftw_complex first[3], second[3];
  fftw_plan plan;
  dfftw_plan_dft_r2c_1d_(&plan, &(int){4}, ramp, first, &(int){FFTW_ESTIMATE | FFTW_UNALIGNED});
  dfftw_execute_(&plan);
  dfftw_execute_dft_r2c_(&plan, ramp, second);
  dfftw_destroy_plan_(&plan);
  return !(first[0][0] == 10 && first[1][1] == 2 && second[2][0] == -2);
}
