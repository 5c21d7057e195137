#define X(name) fftwf_##name
#define FORTRAN(name) sfftw_##name##_
using R = float;

#include "interop/fftw3/interface.hpp"
