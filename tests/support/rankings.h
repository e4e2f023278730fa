/* Reads what `warpgauge tune --format=json` says of bench_tunable. */
#ifndef WG_TEST_RANKINGS_H
#define WG_TEST_RANKINGS_H

#include "program.h"

json_t *search_at(const json_t *ranking, size_t index);
json_t *first_of(const json_t *search);
size_t count_in(const json_t *search, const char *state);
size_t total_of(const json_t *search);

/* `list` is "variants" or "failures". The threads are a variant's first value. */
json_t *variant_in(const json_t *search, const char *list, int threads);
void assert_state(const json_t *search, const char *list, int threads, const char *state,
                  const char *cause);

/* Kills `warpgauge COMMAND` as this trial begins. The same command then repeats only that one. */
void assert_resumes_after_a_kill(const char *command, int trial);

#endif
