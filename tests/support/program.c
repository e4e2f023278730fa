#include "program.h"

#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

static char folder[] = "/tmp/warpgauge-test-XXXXXX";
static json_t *kept; /* owns all text and JSON that was handed out */

int open_test_folder(void **state)
{
    (void)state;
    char build[PATH_MAX];
    char root[PATH_MAX];
    char *path = NULL;
    const char *given = getenv("WARPGAUGE_BUILD");
    require(given && realpath(given, build) && getcwd(root, sizeof root), "%s",
            "run the tests with `make test`, which sets WARPGAUGE_BUILD");
    assert_true(asprintf(&path, "%s/bin:%s/tests:%s", build, build, getenv("PATH")) > 0);
    setenv("PATH", path, 1);
    setenv("REPOSITORY", root, 1);
    free(path);
    /* These would give `warpgauge run` the branch and revision of whoever runs the tests. */
    static const char *const of_ci[] = {"GITHUB_HEAD_REF",
                                        "GITHUB_BASE_REF",
                                        "GITHUB_REF_NAME",
                                        "GITHUB_REF",
                                        "GITHUB_SHA",
                                        "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
                                        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
                                        "CI_COMMIT_BRANCH",
                                        "CI_COMMIT_REF_NAME",
                                        "CI_COMMIT_SHA",
                                        "BUILDKITE_BRANCH",
                                        "CIRCLE_BRANCH",
                                        "BRANCH_NAME",
                                        "GIT_DIR",
                                        "GIT_INDEX_FILE",
                                        "GIT_WORK_TREE"};
    for (size_t i = 0; i < WG_LENGTH(of_ci); ++i)
        unsetenv(of_ci[i]);
    kept = json_array();
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info;
    (void)kind;
    (void)walk;
    return remove(path);
}

int close_test_folder(void **state)
{
    (void)state;
    json_decref(kept);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static json_t *keep(json_t *value)
{
    json_array_append_new(kept, value);
    return value;
}

void require_python(void)
{
    if (run("command -v python3").status != 0) {
        print_message("this test needs Python\n");
        skip();
    }
}

const char *read_text(const char *path)
{
    FILE *file = fopen(path, "r");
    require(file, "cannot read %s", path);
    char *text = NULL;
    size_t capacity = 0;
    const ssize_t length = getdelim(&text, &capacity, '\0', file);
    json_t *copy = keep(json_string_nocheck(length > 0 ? text : ""));
    free(text);
    fclose(file);
    return json_string_value(copy);
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    require(file, "cannot write %s", path);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        ++count;
    return count;
}

pid_t start(const char *command)
{
    write_text("stdout", "");
    char script[4096];
    snprintf(script, sizeof script, "exec >stdout 2>stderr </dev/null; %s", command);
    char *arguments[] = {"sh", "-c", script, NULL};
    pid_t process = 0;
    assert_int_equal(posix_spawn(&process, "/bin/sh", NULL, NULL, arguments, environ), 0);
    return process;
}

outcome finish(pid_t process)
{
    int status = 0;
    assert_int_equal(waitpid(process, &status, 0), process);
    const outcome ended = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                           read_text("stdout"), read_text("stderr")};
    /* A sanitizer's exit status could pass for an expected one. */
    require(!strstr(ended.err, "Sanitizer") && !strstr(ended.err, "runtime error:"), "%s",
            ended.err);
    return ended;
}

static outcome run_formatted(const char *format, va_list arguments, const char *suffix)
{
    char command[2048];
    vsnprintf(command, sizeof command, format, arguments);
    wg_append(command, sizeof command, "%s", suffix);
    return finish(start(command));
}

outcome run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const outcome ended = run_formatted(format, arguments, "");
    va_end(arguments);
    return ended;
}

json_t *run_json(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const outcome ended = run_formatted(format, arguments, " --benchmark_format=json");
    va_end(arguments);
    require(ended.status == status, "exit status %d, not %d: %s", ended.status, status, ended.err);
    return parse_json(ended.out);
}

void assert_refused(outcome refused, int status, const char *cause)
{
    assert_contains(refused.err, cause);
    assert_int_equal(refused.status, status);
    assert_string_equal(refused.out, "");
}

json_t *parse_json(const char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    require(value, "%s in: %s", error.text, text);
    return keep(value);
}

size_t row_count(const json_t *report)
{
    return json_array_size(json_object_get(report, "benchmarks"));
}

json_t *row_at(const json_t *report, size_t index)
{
    require(index < row_count(report), "no row %zu", index);
    return json_array_get(json_object_get(report, "benchmarks"), index);
}

json_t *context_of(const json_t *report)
{
    return json_object_get(report, "context");
}

double number_of(const json_t *object, const char *key)
{
    require(json_is_number(json_object_get(object, key)), "%s is not a number", key);
    return json_number_value(json_object_get(object, key));
}

const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    require(text, "%s is not a string", key);
    return text;
}

bool has_mark(const json_t *row, const char *mark)
{
    const json_t *marks = json_object_get(row, "marks");
    for (size_t i = 0; i < json_array_size(marks); ++i)
        if (strcmp(json_string_value(json_array_get(marks, i)), mark) == 0)
            return true;
    return false;
}

bool covers(const json_t *now, json_t *old)
{
    if (json_is_real(old))
        return json_is_real(now) && fabs(json_real_value(now) - json_real_value(old)) <=
                                        1e-10 * fabs(json_real_value(old));
    if (!json_is_object(old) && !json_is_array(old))
        return json_equal(now, old);
    bool is_covered =
        now && json_typeof(now) == json_typeof(old) && json_array_size(now) == json_array_size(old);
    const char *key;
    json_t *value;
    json_object_foreach (old, key, value)
        is_covered = is_covered && covers(json_object_get(now, key), value);
    for (size_t i = 0; i < json_array_size(old); ++i)
        is_covered = is_covered && covers(json_array_get(now, i), json_array_get(old, i));
    return is_covered;
}
