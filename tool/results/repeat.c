#include "results/repeat.h"

#include <string.h>

#include "base/files.h"

enum { KEY_ALGO, KEY_AXES, KEY_IMPL };

static json_t *part_of_key(wg_pool *pool, const char *key, size_t part)
{
    return json_array_get(wg_own_json(pool, json_loads(key, JSON_DECODE_ANY, NULL)), part);
}

wg_texts wg_axes_of_key(wg_pool *pool, const char *key)
{
    wg_texts settings = {0};
    json_t *axes = part_of_key(pool, key, KEY_AXES);
    const char *axis;
    json_t *value;
    json_object_foreach (axes, axis, value)
        wg_add_text(pool, &settings, "%s=%s", axis, json_string_value(value));
    return settings;
}

wg_texts wg_options_of_mode(wg_pool *pool, const wg_run_context *context)
{
    static const struct {
        const char *word;
        const char *option;
    } known[] = {
        {"warm_l2", "--l2=warm"},           {"batch_launch", "--launch=batch"},
        {"graph_launch", "--launch=graph"}, {"fresh_inputs", "--inputs=fresh"},
        {"reset_l2", "--reset_l2"},         {"steady_temperature", "--steady_temperature"}};
    const wg_texts words = wg_split(pool, context->timing_mode, ",");
    wg_texts options = {0};
    for (size_t i = 0; i < WG_LENGTH(known); ++i)
        if (wg_has_text(words, known[i].word))
            wg_add_text(pool, &options, "%s", known[i].option);
    return options;
}

/* A run records the program of its first row only. The others go by the usual name. */
static const char *program_of(wg_pool *pool, const wg_results *run, const json_t *algo)
{
    const char *first = wg_fact_of(&run->context, "executable");
    return first && json_equal(algo, part_of_key(pool, run->rows[0].key, KEY_ALGO))
               ? wg_print(pool, "./%s", wg_program_name(first))
               : wg_print(pool, "./bench_%s", json_string_value(algo));
}

wg_texts wg_repeat_row(wg_pool *pool, const wg_results *run, const wg_result *row)
{
    wg_texts words = {0};
    if (wg_is_foreign_key(row->key))
        return words;
    const char *program = program_of(pool, run, part_of_key(pool, row->key, KEY_ALGO));
    if (wg_is_python_file(program))
        wg_add_text(pool, &words, "python3");
    wg_add_text(pool, &words, "%s", program);
    wg_texts axes = wg_axes_of_key(pool, row->key);
    wg_add_text(pool, &axes, "impl=%s", json_string_value(part_of_key(pool, row->key, KEY_IMPL)));
    for (size_t i = 0; i < axes.count; ++i) {
        /* That axis is a digest of the user's files, whose paths no run records. */
        const bool is_digest = strncmp(axes.at[i], "data=", strlen("data=")) == 0;
        words = wg_concat(pool, words,
                          is_digest ? WG_TEXTS("--input", "NAME=FILE.npy")
                                    : WG_TEXTS("-a", axes.at[i]));
    }
    const char *seed = wg_fact_of(&run->context, "seed");
    if (seed)
        wg_add_text(pool, &words, "--seed=%s", seed);
    return wg_concat(pool, words, wg_options_of_mode(pool, &run->context));
}
