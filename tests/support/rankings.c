#include "rankings.h"

#include <signal.h>

#include "test.h"

json_t *search_at(const json_t *ranking, size_t index)
{
    json_t *search = json_array_get(json_object_get(ranking, "searches"), index);
    require(search, "there is no search %zu", index);
    return search;
}

json_t *first_of(const json_t *search)
{
    return json_array_get(json_object_get(search, "variants"), 0);
}

size_t count_in(const json_t *search, const char *state)
{
    return (size_t)json_integer_value(json_object_get(json_object_get(search, "counts"), state));
}

size_t total_of(const json_t *search)
{
    size_t total = 0;
    const char *state;
    json_t *count;
    json_object_foreach (json_object_get(search, "counts"), state, count)
        total += (size_t)json_integer_value(count);
    return total;
}

static json_int_t threads_of(const json_t *variant)
{
    json_t *values = json_object_get(variant, "values");
    return json_integer_value(json_object_iter_value(json_object_iter(values)));
}

json_t *variant_in(const json_t *search, const char *list, int threads)
{
    const json_t *variants = json_object_get(search, list);
    for (size_t i = 0; i < json_array_size(variants); ++i)
        if (threads_of(json_array_get(variants, i)) == threads)
            return json_array_get(variants, i);
    fail_msg("no variant of %d threads among the %s", threads, list);
    return NULL;
}

void assert_state(const json_t *search, const char *list, int threads, const char *state,
                  const char *cause)
{
    const json_t *variant = variant_in(search, list, threads);
    assert_string_equal(text_of(variant, "state"), state);
    if (cause)
        assert_contains(text_of(variant, "message"), cause);
}

void assert_resumes_after_a_kill(const char *command, int trial)
{
    assert_int_equal(run("KILLS_TUNER_AT=%d warpgauge %s; exit $?", trial, command).status,
                     128 + SIGKILL);
    const char *cut_short = run("tail -1 trials.log").out;
    assert_int_equal(run("KILLS_TUNER_AT=0 warpgauge %s", command).status, 0);
    assert_string_equal(run("sort trials.log | uniq -d").out, cut_short);
}
