#include "tuning/targets.h"

#include <string.h>

#include "base/files.h"
#include "bench_utils/base/fingerprint.h"

wg_target *wg_find_target(const wg_targets *targets, const char *kernel, const char *type)
{
    for (wg_target *t = targets->at; t && t < targets->at + targets->count; ++t)
        if (strcmp(t->space.kernel->name, kernel) == 0 && strcmp(t->type, type) == 0)
            return t;
    return NULL;
}

static void add_case(wg_pool *pool, wg_targets *targets, const wg_kernel *kernel,
                     const wg_row_identity *row, wg_texts command)
{
    const wg_row_size size = wg_size_of_row(row->key);
    const json_t *axes = json_array_get(wg_own_json(pool, json_loads(row->key, 0, NULL)), 1);
    wg_texts values = {0};
    for (size_t i = 0; i < kernel->separate_axes.count; ++i)
        if (json_object_get(axes, kernel->separate_axes.at[i]))
            wg_add_text(pool, &values, "%s", wg_text_at(axes, kernel->separate_axes.at[i], ""));
    const char *type = wg_join(pool, values, ",");
    const wg_space space = wg_space_of(kernel, wg_type_size(size.type));
    if (space.count == 0)
        return;
    wg_target *target = wg_find_target(targets, kernel->name, type);
    if (!target) {
        const char *name = wg_print(pool, "%s%s%s", kernel->name, type[0] ? " " : "", type);
        WG_PUSH(pool, targets->at, targets->count,
                (wg_target){space, type, name, command, .part_count = 1});
        target = &targets->at[targets->count - 1];
    }
    const wg_tuning_case c = {row->name, .size = size.elements};
    WG_PUSH(pool, target->cases, target->case_count, c);
    size_t i = target->case_count - 1;
    for (; i > 0 && target->cases[i - 1].size > c.size; --i)
        target->cases[i] = target->cases[i - 1];
    target->cases[i] = c;
    target->has_elements = i == 0 ? size.has_elements_axis : target->has_elements;
}

/* The kernels are the entries of a suite, so that -R, -a and --P0 work as they do for `run`. */
static bool select_cases(wg_pool *pool, wg_targets *targets, wg_kernels kernels,
                         const wg_suite_query *query, wg_status *status)
{
    /* Quick timing is enough to tell a loser. A finalist's samples come from several processes. */
    wg_suite suite = {.path = "the ranges",
                      .name = "tune",
                      .p0 = wg_print(pool, "%s/configs/p0.yaml", wg_data_folder(pool)),
                      .settings.arguments = WG_TEXTS("--precision=0.5%", "--max_time=8ms",
                                                     "--benchmark_min_warmup_time=0")};
    for (size_t i = 0; i < kernels.count; ++i)
        WG_PUSH(pool, suite.entries, suite.entry_count, kernels.at[i].entry);
    wg_selection selection;
    if (!wg_select(pool, &selection, &suite, query, status))
        return false;
    for (const wg_selected_case *c = selection.cases; c < selection.cases + selection.count; ++c) {
        const wg_kernel *kernel = &kernels.at[c->job->entry - suite.entries];
        if (kernel->header && (c->row_count > 1 || strcmp(c->rows[0].impl, "native") != 0))
            return wg_set_error(status, WG_BAD_INPUT, "only impl=native can be tuned");
        /* Benchmarks of one program that have the same axes come as one case. */
        for (const wg_row_identity *row = c->rows; row < c->rows + c->row_count; ++row)
            if (strcmp(row->impl, c->rows[0].impl) == 0)
                add_case(pool, targets, kernel, row, c->job->command);
    }
    return targets->count > 0 ||
           wg_set_error(status, WG_BAD_INPUT, "no parameter matters to the selected types");
}

/* How many of the target's sizes are smaller. */
static size_t rank_of(const wg_target *target, double size)
{
    size_t rank = 0;
    for (size_t i = 0; i < target->size_count; ++i)
        rank += target->sizes[i] < size;
    return rank;
}

/* A size's weight follows from its rank among all that are declared or selected, so that it stays
 * the same when other sizes are left out. */
static void weigh_cases(wg_pool *pool, wg_target *target, const wg_targets *declared)
{
    for (size_t i = 0; i <= declared->count; ++i) {
        const wg_target *t = i < declared->count ? &declared->at[i] : target;
        for (size_t j = 0; t->space.kernel == target->space.kernel && j < t->case_count; ++j)
            if (rank_of(target, t->cases[j].size) == rank_of(target, t->cases[j].size + 1))
                WG_PUSH(pool, target->sizes, target->size_count, t->cases[j].size);
    }
    for (wg_tuning_case *c = target->cases; c < target->cases + target->case_count; ++c)
        c->weight = wg_size_weight(rank_of(target, c->size), target->size_count);
}

bool wg_select_targets(wg_pool *pool, wg_targets *targets, wg_kernels kernels,
                       const wg_suite_query *query, wg_status *status)
{
    wg_targets declared = {0};
    if (select_cases(pool, &declared, kernels, &(wg_suite_query){.build = query->build}, status))
        select_cases(pool, targets, kernels, query, status);
    for (size_t i = 0; i < targets->count; ++i)
        weigh_cases(pool, &targets->at[i], &declared);
    return status->code == WG_OK;
}

/* A tiny size, a third of each size, and since a policy serves them all, the unselected ones. */
static const char *held_out_sizes(wg_pool *pool, const wg_target *target)
{
    enum { TINY = 101 };
    const char *sizes = wg_print(pool, "elements=%d", TINY);
    for (const double *size = target->sizes; size < target->sizes + target->size_count; ++size) {
        bool is_selected = false;
        for (size_t c = 0; c < target->case_count; ++c)
            is_selected |= target->cases[c].size == *size;
        sizes = wg_print(pool, is_selected ? "%s, %.0f" : "%s, %.0f, %.0f", sizes, *size / 3 + 1,
                         *size);
    }
    return sizes;
}

bool wg_select_held_out(wg_pool *pool, wg_target *held_out, const wg_target *target,
                        const wg_suite_query *query, wg_status *status)
{
    /* All axes become the kernel's own, so that a mistake is reported with its file and line. */
    wg_kernel kernel = *target->space.kernel;
    wg_texts *axes = &kernel.entry.settings.axes;
    *axes = wg_override_axes(pool, *axes, query->settings.axes);
    if (target->has_elements)
        *axes = wg_override_axes(pool, *axes, WG_TEXTS(held_out_sizes(pool, target)));
    *axes = wg_override_axes(pool, *axes, kernel.held_out_axes);
    const wg_suite_query timing = {.build = query->build,
                                   .settings.arguments = query->settings.arguments};
    wg_targets all = {0};
    /* A source need not take other sizes than its own. */
    select_cases(pool, &all, (wg_kernels){&kernel, 1}, &timing,
                 kernel.header ? status : &(wg_status){0});
    const wg_target *found = wg_find_target(&all, kernel.name, target->type);
    *held_out = found ? *found : *target;
    held_out->space = target->space;
    return status->code == WG_OK || wg_locate_error(status, "guards");
}

/* Shards take whole targets if there are enough, because a guided search needs all the neighbours
 * of its best variants. */
void wg_keep_targets_of_shard(wg_targets *targets, uint64_t shard, uint64_t shard_count)
{
    const size_t all = targets->count;
    targets->count = 0;
    for (size_t i = 0; i < all; ++i) {
        if (i % shard_count != shard % all)
            continue;
        wg_target *kept = &targets->at[targets->count++];
        *kept = targets->at[i];
        kept->part = shard / all;
        kept->part_count = shard_count > all ? (shard_count - 1 - i) / all + 1 : 1;
    }
}

bool wg_is_in_part(const wg_target *target, const char *values)
{
    return wg_scramble(wg_fingerprint(values)) % target->part_count == target->part;
}
