/* Runs the built programs as a user would, through the shell, in a folder of the test's own. */
#ifndef WG_TEST_PROGRAM_H
#define WG_TEST_PROGRAM_H

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

/* Each is valid until close_test_folder. */
typedef struct outcome {
    int status; /* 128 + the signal, if one killed it */
    const char *out;
    const char *err;
} outcome;

/* cmocka's group set-up and teardown. The programs and fixtures are then on PATH, and
 * $REPOSITORY names the repository's root. */
int open_test_folder(void **state);
int close_test_folder(void **state);

pid_t start(const char *command);
outcome finish(pid_t process);
outcome run(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs with --benchmark_format=json added, expects `status`, and parses stdout. */
json_t *run_json(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Expects `status`, nothing on stdout, and `cause` on stderr. */
void assert_refused(outcome refused, int status, const char *cause);

/* Skips the test where there is no python3. */
void require_python(void);

const char *read_text(const char *path);
void write_text(const char *path, const char *text);
size_t count_of(const char *text, const char *part);

/* Strictly: duplicate keys fail too. */
json_t *parse_json(const char *text);
/* Keys may have been added. All that were there have their values. */
bool covers(const json_t *now, json_t *old);
size_t row_count(const json_t *report);
json_t *row_at(const json_t *report, size_t index);
json_t *context_of(const json_t *report);
double number_of(const json_t *object, const char *key);
const char *text_of(const json_t *object, const char *key);
bool has_mark(const json_t *row, const char *mark);

#endif
