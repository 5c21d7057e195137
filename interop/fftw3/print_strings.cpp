// Prints definitions of FFTW's strings about itself, for the drop-in to export. They are data,
// which cannot be passed on, and a program that copies them expects their lengths.
#include <fftw3.h>

#include <iomanip>
#include <iostream>

#define PRINT(name) std::cout << "const char " #name "[] = " << std::quoted(name) << ";\n"

int main() {
  std::cout << "#include <fftw3.h>\n";
  PRINT(fftw_version);
  PRINT(fftw_cc);
  PRINT(fftw_codelet_optim);
  PRINT(fftwf_version);
  PRINT(fftwf_cc);
  PRINT(fftwf_codelet_optim);
}
