// Before 3.14, Python ends a daemon thread that wants the GIL at exit with pthread_exit, whose
// unwinding through C++ aborts the process. In C, a cleanup handler can stop it at this frame.
#include "interop/python/gil.h"

#include <pthread.h>
#include <unistd.h>

static void wait_for_ever(void* unused) {
  (void)unused;
  for (;;) pause();
}

void crossfft_take_gil(PyThreadState* thread) {
  pthread_cleanup_push(wait_for_ever, NULL);
  PyEval_RestoreThread(thread);
  pthread_cleanup_pop(0);
}
