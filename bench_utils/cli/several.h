/* A program of several benchmarks. Its command line is read once for the whole, whose one axis is
 * `algo`, and once more for each benchmark that this axis chooses. */
#ifndef WG_SEVERAL_H
#define WG_SEVERAL_H

#include "command_line.h"

/* Checks the declarations, and completes `whole`, which has its floors and back end. */
bool wg_join_benchmarks(wg_pool *pool, const wg_benchmark *benchmarks, size_t count,
                        wg_program *whole, wg_status *status);

/* The chosen benchmarks, once the options of the whole are read. */
bool wg_read_parts(wg_pool *pool, const wg_benchmark *benchmarks, const wg_part *whole, int argc,
                   char **argv, wg_parts *parts, wg_status *status);

/* Says which benchmark an error is about, and how to do without it. Returns false. */
bool wg_blame_part(const wg_part *part, wg_status *status);

/* In any letter case, as words are looked up. */
bool wg_has_word(wg_texts words, const char *word);

/* Whether it can be a value of the axis `algo` or `impl`. */
bool wg_check_word(const char *kind, const char *word, wg_status *status);

#endif
