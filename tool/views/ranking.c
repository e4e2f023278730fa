#include "views/ranking.h"

#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "views/text.h"

static void list_ranges(FILE *file, const wg_kernel *kernel)
{
    fprintf(file, "%s, in benchmark ", kernel->name);
    wg_write_text(file, kernel->entry.name, WG_FOR_TERMINAL);
    fputc('\n', file);
    for (size_t i = 0; i < kernel->parameter_count; ++i) {
        const wg_parameter *p = &kernel->parameters[i];
        fprintf(file, "  %-10s %-34s ", p->label, p->definition);
        wg_write_text(file, p->range, WG_FOR_TERMINAL);
        fputc('\n', file);
    }
}

void wg_list_targets(FILE *file, const wg_targets *targets)
{
    for (const wg_target *t = targets->at; t < targets->at + targets->count; ++t) {
        if (t == targets->at || t->space.kernel != t[-1].space.kernel)
            list_ranges(file, t->space.kernel);
        fprintf(file, "  %s%s%" PRIu64 " variants of ", t->type, t->type[0] ? ": " : "",
                t->space.size);
        for (size_t i = 0; i < t->space.count; ++i)
            fprintf(file, "%s%s", i ? "." : "", t->space.parameters[i]->label);
        fprintf(file, ", on %zu cases\n", t->case_count);
    }
}

static void write_field(FILE *file, const char *before, const json_t *object, const char *key)
{
    fputs(before, file);
    wg_write_text(file, wg_text_at(object, key, ""), WG_FOR_TERMINAL);
}

static void write_heading(FILE *file, const json_t *search)
{
    write_field(file, "", search, "kernel");
    write_field(file, wg_text_at(search, "type", "")[0] ? " " : "", search, "type");
    write_field(file, " on ", search, "device");
    write_field(file, ", revision ", search, "revision");
    fprintf(file, ", %zu cases", json_array_size(json_object_get(search, "cases")));
    const char *state;
    json_t *count;
    const char *separator = ": ";
    json_object_foreach (json_object_get(search, "counts"), state, count) {
        fprintf(file, "%s%" JSON_INTEGER_FORMAT " ", separator, json_integer_value(count));
        wg_write_text(file, state, WG_FOR_TERMINAL);
        separator = ", ";
    }
    fprintf(file, "\n  %9s %9s %9s  %-12s  %s\n", "score", "worst", "best", "state", "variant");
}

static void write_variant(FILE *file, const json_t *variant)
{
    static const char *const figures[] = {"score", "worst", "best"};
    fputc(' ', file);
    for (size_t i = 0; i < WG_LENGTH(figures); ++i) {
        const double figure = wg_number_at(variant, figures[i], 0);
        if (figure > 0)
            fprintf(file, " %9.6f", figure);
        else
            fprintf(file, " %9s", "-");
    }
    write_field(file, "  ", variant, "state");
    const size_t width = strlen(wg_text_at(variant, "state", ""));
    fprintf(file, "%*s", width < 12 ? (int)(12 - width) : 0, "");
    write_field(file, "  ", variant, "label");
    if (wg_text_at(variant, "message", NULL))
        write_field(file, "  ", variant, "message");
    fputc('\n', file);
}

void wg_write_ranking(FILE *file, const json_t *searches)
{
    for (size_t i = 0; i < json_array_size(searches); ++i) {
        const json_t *search = json_array_get(searches, i);
        const json_t *lists[] = {json_object_get(search, "variants"),
                                 json_object_get(search, "failures")};
        fputs(i ? "\n" : "", file);
        write_heading(file, search);
        for (size_t list = 0; list < WG_LENGTH(lists); ++list)
            for (size_t j = 0; j < json_array_size(lists[list]); ++j)
                write_variant(file, json_array_get(lists[list], j));
        const json_t *first = json_array_get(lists[0], 0);
        if (wg_number_at(first, "best", 1) > wg_number_at(first, "worst", 1)) {
            write_field(file, "  The first is worst on ", first, "worst_case");
            write_field(file, " and best on ", first, "best_case");
            fputc('\n', file);
        }
    }
}
