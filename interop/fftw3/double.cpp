#define X(name) fftw_##name
#define FORTRAN(name) dfftw_##name##_
using R = double;

#include "interop/fftw3/interface.hpp"
