/* Prints its process ID, and then the number and the value of each signal that it gets. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
  const struct timespec patience = {60, 0}; /* so that a lost signal fails a test, not hangs it */
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
  dprintf(STDOUT_FILENO, "%d\n", getpid());
  for (siginfo_t got;;) {
    if (sigtimedwait(&all, &got, &patience) > 0) {
      const int value = got.si_code == SI_QUEUE ? got.si_value.sival_int : 0;
      dprintf(STDOUT_FILENO, "%d %d\n", got.si_signo, value);
    } else if (errno != EINTR) {
      return 1;
    }
  }
}
