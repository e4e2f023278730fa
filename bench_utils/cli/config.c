#include "config.h"

#include <string.h>

#include "base/yaml_reader.h"

typedef struct config {
    wg_pool *pool;
    wg_options *options;
    const char *keys[WG_MAX_YAML_KEYS + 1]; /* in the order of the options' table */
    uint64_t keys_seen;
    wg_chosen_axis *axis; /* the one that is being read */
} config;

static bool read_axis_item(wg_yaml *yaml, void *target)
{
    const config *c = target;
    const char *text = wg_yaml_scalar(yaml);
    return text && wg_add_axis_values(c->pool, c->axis, text, yaml->status);
}

static bool read_axis(wg_yaml *yaml, char *name, void *target)
{
    config *c = target;
    c->axis = wg_replace_axis(c->options, name, yaml->status);
    return c->axis && wg_yaml_list(yaml, read_axis_item, c) &&
           (c->axis->value_count > 0 || c->axis->is_foreign ||
            wg_set_error(yaml->status, WG_BAD_INPUT, "axis %s has no values", name));
}

static wg_note copy_of(const config *c, const char *key, const char *value)
{
    return (wg_note){wg_print(c->pool, "%s", key), wg_print(c->pool, "%s", value)};
}

static bool read_note(wg_yaml *yaml, char *key, void *target)
{
    const config *c = target;
    const char *value = wg_yaml_scalar(yaml);
    return value && wg_add_note(c->options, copy_of(c, key, value), yaml->status);
}

static bool read_input(wg_yaml *yaml, char *name, void *target)
{
    const config *c = target;
    const char *path = wg_yaml_scalar(yaml);
    return path && wg_add_input_file(c->options, copy_of(c, name, path), yaml->status);
}

static bool read_option(wg_yaml *yaml, char *key, void *target)
{
    config *c = target;
    if (strcmp(key, "warpgauge_suite") == 0 || strcmp(key, "benchmarks") == 0)
        return wg_set_error(yaml->status, WG_BAD_INPUT,
                            "this is a suite, not a config: give it to `warpgauge run`");
    uint32_t index = 0;
    if (!wg_yaml_key(yaml, key, c->keys, &c->keys_seen, &index))
        return false;
    if (strcmp(c->keys[index], "axes") == 0)
        return wg_yaml_mapping(yaml, read_axis, c);
    if (strcmp(c->keys[index], "benchmark_context") == 0 && !wg_yaml_is_text(yaml))
        return wg_yaml_mapping(yaml, read_note, c);
    if (strcmp(c->keys[index], "input") == 0 && !wg_yaml_is_text(yaml))
        return wg_yaml_mapping(yaml, read_input, c);
    const char *value = wg_yaml_scalar(yaml);
    return (value && wg_set_option(c->pool, &wg_benchmark_options[index], c->options, value,
                                   yaml->status)) ||
           wg_locate_error(yaml->status, "%s", key);
}

bool wg_read_config(wg_pool *pool, wg_options *options, const char *path, wg_status *status)
{
    config c = {.pool = pool, .options = options};
    for (size_t i = 0; wg_benchmark_options[i].name; ++i) {
        const char *name = wg_benchmark_options[i].name;
        c.keys[i] = strcmp(name, "axis") == 0 ? "axes" : name;
    }
    options->layer = WG_FROM_CONFIG;
    return wg_read_yaml(path, read_option, &c, status);
}
