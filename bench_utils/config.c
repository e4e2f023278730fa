/* Reads libyaml's events rather than its documents, so that deep nesting and aliases are refused
 * where they start instead of being expanded. */
#include "config.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "values.h"

typedef struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    size_t line;
    wg_options *options;
    wg_status *status;
    uint64_t keys_seen;
} reader;

typedef bool (*entry_reader)(reader *r, char *key);

static bool advance(reader *r)
{
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event)) {
        r->line = r->event.start_mark.line + 1;
        return true;
    }
    if (r->parser.error == YAML_READER_ERROR)
        return wg_set_error(r->status, WG_BAD_INPUT, "%s at byte %zu: save the file as UTF-8",
                            r->parser.problem, r->parser.problem_offset);
    r->line = r->parser.problem_mark.line + 1;
    return wg_set_error(r->status, WG_BAD_INPUT, "not valid YAML: %s",
                        r->parser.problem ? r->parser.problem : "out of memory");
}

/* The text of the current event, or NULL with an error. */
static const char *scalar(const reader *r)
{
    const char *problem = "expected a single value here, not a list or mapping";
    if (r->event.type == YAML_SCALAR_EVENT) {
        const char *text = (const char *)r->event.data.scalar.value;
        if (strlen(text) == r->event.data.scalar.length)
            return text;
        problem = "a value cannot hold a NUL character";
    } else if (r->event.type == YAML_ALIAS_EVENT) {
        problem = "aliases are not supported: write the value out";
    }
    wg_set_error(r->status, WG_BAD_INPUT, "%s", problem);
    return NULL;
}

/* A key with nothing after it, as when all its entries are commented out. */
static bool is_blank(const reader *r)
{
    return r->event.type == YAML_SCALAR_EVENT && r->event.data.scalar.length == 0;
}

static bool read_mapping(reader *r, entry_reader read_entry)
{
    if (is_blank(r))
        return true;
    if (r->event.type != YAML_MAPPING_START_EVENT)
        return wg_set_error(r->status, WG_BAD_INPUT, "expected 'key: value' entries here");
    while (advance(r) && r->event.type != YAML_MAPPING_END_EVENT) {
        const char *text = scalar(r);
        if (!text)
            return false;
        char *key = strdup(text);
        const bool ok = key ? read_entry(r, key) : wg_out_of_memory(r->status);
        free(key);
        if (!ok)
            return false;
    }
    return r->status->code == WG_OK;
}

static bool read_axis_item(const reader *r, wg_chosen_axis *axis)
{
    const char *text = scalar(r);
    return text && wg_add_axis_values(axis, text, r->status);
}

static bool read_axis(reader *r, char *name)
{
    wg_chosen_axis *axis = wg_replace_axis(r->options, name, r->status);
    if (!axis || !advance(r))
        return false;
    if (r->event.type != YAML_SEQUENCE_START_EVENT)
        return read_axis_item(r, axis);
    while (advance(r) && r->event.type != YAML_SEQUENCE_END_EVENT)
        if (!read_axis_item(r, axis))
            return false;
    if (axis->value_count == 0)
        wg_set_error(r->status, WG_BAD_INPUT, "axis %s has no values", name);
    return r->status->code == WG_OK;
}

static bool read_note(reader *r, char *key)
{
    const char *value = advance(r) ? scalar(r) : NULL;
    return value && wg_add_note(r->options, key, value, r->status);
}

static bool read_option(reader *r, char *key)
{
    for (char *dash = strchr(key, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    const char *names[WG_OPTION_COUNT + 1] = {NULL};
    for (size_t i = 0; i < WG_OPTION_COUNT; ++i)
        names[i] = strcmp(wg_option_table[i].name, "axis") == 0 ? "axes" : wg_option_table[i].name;
    uint32_t index = 0;
    if (!wg_parse_word(key, names, &index, r->status))
        return wg_locate_error(r->status, "unknown key");
    if (r->keys_seen & (UINT64_C(1) << index))
        return wg_set_error(r->status, WG_BAD_INPUT, "duplicate key %s", key);
    r->keys_seen |= UINT64_C(1) << index;

    if (!advance(r))
        return false;
    if (strcmp(names[index], "axes") == 0)
        return read_mapping(r, read_axis);
    if (strcmp(names[index], "benchmark_context") == 0 &&
        (is_blank(r) || r->event.type != YAML_SCALAR_EVENT))
        return read_mapping(r, read_note);
    const char *value = scalar(r);
    return (value && wg_option_table[index].set(r->options, value, r->status)) ||
           wg_locate_error(r->status, "%s", key);
}

static bool read_stream(reader *r)
{
    bool has_settings = false;
    while (advance(r) && r->event.type != YAML_STREAM_END_EVENT) {
        if (r->event.type != YAML_DOCUMENT_START_EVENT || !advance(r) || is_blank(r))
            continue;
        if (has_settings)
            return wg_set_error(r->status, WG_BAD_INPUT, "a second document: remove the '---'");
        has_settings = true;
        if (!read_mapping(r, read_option))
            return false;
    }
    return r->status->code == WG_OK;
}

static bool read_file(const char *path, unsigned char *text, size_t *length, wg_status *status)
{
    FILE *file = fopen(path, "rb");
    if (file)
        *length = fread(text, 1, WG_MAX_CONFIG_BYTES + 1, file);
    if (!file || ferror(file))
        wg_set_error(status, WG_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    else if (*length > WG_MAX_CONFIG_BYTES)
        wg_set_error(status, WG_BAD_INPUT, "%s is larger than the limit of 1 MiB", path);
    if (file)
        fclose(file);
    return status->code == WG_OK;
}

bool wg_read_config(wg_options *options, const char *path, wg_status *status)
{
    reader r = {.line = 1, .options = options, .status = status};
    unsigned char *text = malloc(WG_MAX_CONFIG_BYTES + 1);
    size_t length = 0;
    if (!text || !yaml_parser_initialize(&r.parser)) {
        wg_out_of_memory(status);
    } else if (read_file(path, text, &length, status)) {
        yaml_parser_set_input_string(&r.parser, text, length);
        wg_begin_layer(options);
        if (!read_stream(&r))
            wg_locate_error(status, "%s:%zu", path, r.line);
    }
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    free(text);
    return status->code == WG_OK;
}
