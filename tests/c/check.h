/* What the tests of the C interface share. They are C99, as its users may be. */
#pragma once

#include <string.h>

#include <crossfft/crossfft.h>

#define CHECK(condition) check(condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == CROSSFFT_OK)
#define FAILS(status, words, call) CHECK((call) == (status) && strstr(crossfft_last_error(), words))
#define REFUSED(words, call) FAILS(CROSSFFT_INVALID_ARGUMENT, words, call)

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define VIEW(array) crossfft_on_host(array, COUNT(array))

void check(int holds, const char* file, int line);
/* Compares doubles, of which a complex number has two. */
int near(const void* found, const void* expected, size_t count);
/* If so, the test counts as skipped. */
int lacks_gpu(void);

/* Options that name the backend of this run. */
extern const crossfft_options* chosen;
/* Runs a plan that was made with those, checks where it ran, and destroys it. */
void run_once(crossfft_plan* plan, crossfft_view in, crossfft_view out);

typedef struct test_case {
  void (*run)(void);
  const char* name;
} test_case;

/* Each ends with nulls. */
extern const test_case interface_tests[], filter_tests[], spectral_tests[], stream_tests[];
