#pragma once

#include <Python.h>

#ifdef __cplusplus
extern "C" {
#endif

/// As `PyEval_RestoreThread`, but once the interpreter has ended it waits for the process to end.
void crossfft_take_gil(PyThreadState* thread);

#ifdef __cplusplus
}
#endif
