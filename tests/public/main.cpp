// Tests of the shared library, as a program sees it.
#include "tests/support/check.hpp"

int main(int argc, char** argv) { return testing::run_tests(argc, argv); }
