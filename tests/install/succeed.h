#ifndef WG_TEST_SUCCEED_H
#define WG_TEST_SUCCEED_H

#include "support/program.h"
#include "support/test.h"

static inline const char *output_of_success(outcome ended)
{
    require(ended.status == 0, "exit status %d: %s%s", ended.status, ended.err, ended.out);
    return ended.out;
}

/* Runs a command that must exit with 0, and returns its stdout. */
#define succeed(...) output_of_success(run(__VA_ARGS__))

/* What sort_and_search prints. */
#define EXAMPLE_POSITIONS                                                                          \
    "0 keys are below -5\n42 keys are below 420\n43 keys are below 421\n"                          \
    "100000 keys are below 1000000\n"

/* The make that started the test must not pass its variables to those that the test starts. */
static inline void forget_outer_make(void)
{
    static const char *const names[] = {"MAKEFLAGS", "MFLAGS",   "MAKELEVEL", "BACKEND", "CFLAGS",
                                        "CXXFLAGS",  "SANITIZE", "REVISION",  "PREFIX",  "DESTDIR"};
    for (size_t i = 0; i < WG_LENGTH(names); ++i)
        unsetenv(names[i]);
}

#endif
