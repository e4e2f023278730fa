#include "several.h"

#include <string.h>

#include "base/free_values.h"

bool wg_has_word(wg_texts words, const char *word)
{
    for (size_t i = 0; i < words.count; ++i)
        if (strcasecmp(words.at[i], word) == 0)
            return true;
    return false;
}

bool wg_check_word(const char *kind, const char *word, wg_status *status)
{
    if (strchr(word, ',') || word[0] == '[')
        wg_set_error(status, WG_BAD_INPUT, "a name cannot hold a comma, or start with [");
    return (status->code == WG_OK && wg_check_axis_string(word, status)) ||
           wg_locate_error(status, "the %s '%.80s'", kind, word);
}

static bool add_axis_names(wg_pool *pool, const wg_benchmark *benchmark, wg_texts *all,
                           wg_status *status)
{
    wg_texts own = wg_concat(pool, WG_TEXTS("algo", "impl"), (wg_texts){0});
    for (const wg_axis *axis = benchmark->axes; axis && axis->name; ++axis) {
        if (!wg_check_word("axis", axis->name, status))
            return false;
        if (strpbrk(axis->name, " ="))
            return wg_set_error(status, WG_BAD_INPUT,
                                "the axis '%s': a name cannot hold a space or =", axis->name);
        if (wg_has_word(own, axis->name))
            return wg_set_error(status, WG_BAD_INPUT, "it already has an axis %s", axis->name);
        WG_PUSH(pool, own.at, own.count, axis->name);
        if (!wg_has_word(*all, axis->name))
            WG_PUSH(pool, all->at, all->count, axis->name);
    }
    return true;
}

typedef struct impl_list {
    wg_impl *at;
    size_t count;
} impl_list;

static bool add_impls(wg_pool *pool, const wg_benchmark *benchmark, impl_list *all,
                      wg_status *status)
{
    const size_t first = all->count;
    for (size_t i = 0; wg_table_at(benchmark, i); ++i) {
        for (const wg_impl *row = wg_table_at(benchmark, i); row->name; ++row) {
            if (!wg_check_word("implementation", row->name, status))
                return false;
            for (size_t other = first; other < all->count; ++other) {
                const char *name = all->at[other].name;
                if (strcasecmp(name, row->name) == 0 && strcmp(name, row->name) != 0)
                    return wg_set_error(status, WG_BAD_INPUT,
                                        "the implementations %s and %s differ only in letter case",
                                        name, row->name);
            }
            WG_PUSH(pool, all->at, all->count, *row);
        }
    }
    return true;
}

bool wg_join_benchmarks(wg_pool *pool, const wg_benchmark *benchmarks, size_t count,
                        wg_program *whole, wg_status *status)
{
    if (count == 0)
        return wg_set_error(status, WG_BAD_INPUT, "the program declares no benchmark");
    wg_texts algos = {0};
    wg_texts axes = wg_concat(pool, WG_TEXTS("algo", "impl"), (wg_texts){0});
    impl_list impls = {0};
    for (const wg_benchmark *benchmark = benchmarks; benchmark < benchmarks + count; ++benchmark) {
        const char *algo = benchmark->algo ? benchmark->algo : "";
        if (!wg_check_word("benchmark", algo, status))
            return false;
        if (wg_has_word(algos, algo))
            return wg_set_error(status, WG_BAD_INPUT, "two benchmarks are named %s", algo);
        WG_PUSH(pool, algos.at, algos.count, algo);
        whole->benchmark = benchmark;
        if (!add_axis_names(pool, benchmark, &axes, status) ||
            !add_impls(pool, benchmark, &impls, status) ||
            !wg_default_axes(pool, whole, &(wg_axes){0}, status))
            return wg_locate_error(status, "%s", algo);
    }
    const char *defaults = wg_join(pool, algos, ",");
    WG_PUSH(pool, algos.at, algos.count, NULL);
    WG_PUSH(pool, axes.at, axes.count, NULL);
    WG_PUSH(pool, impls.at, impls.count, (wg_impl){0});
    wg_axis *choice = wg_take(pool, 2, sizeof *choice);
    *choice = (wg_axis){"algo", WG_AXIS_CHOICE, defaults, .choices = algos.at};
    wg_benchmark *joined = wg_take(pool, 1, sizeof *joined);
    *joined = (wg_benchmark){defaults, choice, .rows = impls.at};
    whole->benchmark = joined;
    whole->all_axes = axes.at;
    return true;
}

bool wg_blame_part(const wg_part *part, wg_status *status)
{
    wg_append(status->message, sizeof status->message, " (-a algo=NAME,... chooses benchmarks)");
    return wg_locate_error(status, "%s", part->program.benchmark->algo);
}

bool wg_read_parts(wg_pool *pool, const wg_benchmark *benchmarks, const wg_part *whole, int argc,
                   char **argv, wg_parts *parts, wg_status *status)
{
    const wg_chosen_axis *chosen = whole->options.axes.at;
    *parts = (wg_parts){wg_take(pool, chosen->value_count, sizeof(wg_part)), chosen->value_count};
    for (size_t i = 0; i < parts->count; ++i) {
        wg_part *part = &parts->at[i];
        part->program = whole->program;
        part->program.benchmark = &benchmarks[chosen->values[i]];
        if (!wg_read_command_line(pool, &part->program, argc, argv, &part->options,
                                  &(wg_action){WG_RUN}, status))
            return parts->count > 1 && wg_blame_part(part, status);
    }
    return true;
}
