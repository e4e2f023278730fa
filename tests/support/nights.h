/* Made-up results, suites and histories for the tests of the `warpgauge` command. */
#ifndef WG_TEST_NIGHTS_H
#define WG_TEST_NIGHTS_H

#include <stdint.h>

#include "program.h"

#define FORMATS "\"$REPOSITORY/tests/fixtures/formats\""

/* A result file of revision "r<night>", dated that many days into 2026. `rows` is like
 * "a=100 b=200 b=210 c=failed d=skipped": subalgos and their times in microseconds. */
void write_results(const char *path, int night, const char *rows);

/* Writes such a file, and imports it into h.db. */
void import_night(int night, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes s.yaml, with `extra` added, and the benchmark that it runs: bench_scripted at four sizes,
 * a sample a row. Each process of it takes the next line of `script` as further environment, or
 * else the last, and adds its arguments to the file `calls`. */
void write_scripted_suite(const char *script, const char *extra);
size_t count_calls(void);

/* Runs `warpgauge`, expects `status`, and parses what --format=json prints. */
json_t *tool_json(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The first of a comparison's rows whose name contains `part`. */
json_t *finding(const json_t *comparison, const char *part);
size_t verdict_count(const json_t *comparison, const char *verdict);
/* The "runs", "changes" or "times" of the history's first timeline. */
json_t *history_list(const char *options, const char *key);

void execute_sql(const char *path, const char *sql);

/* Writes r.yaml, which tunes bench_tunable's threads and tile_bytes over these ranges. */
void write_ranges(const char *threads, const char *tiles);

#define assert_verdict(comparison, part, verdict)                                                  \
    assert_string_equal(text_of(finding(comparison, part), "verdict"), verdict)

/* cmocka's set-up of one test: it empties the folder. */
int clear_folder(void **state);
#define FRESH(test) cmocka_unit_test_setup(test, clear_folder)

/* A seeded standard normal deviate. */
double next_normal(uint64_t *seed);
/* From 0 to 1. */
double next_uniform(uint64_t *seed);

#endif
