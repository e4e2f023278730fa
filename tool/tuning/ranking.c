/* Of the searches with the latest build and base, the broadest within the selection is shown. */
#include <string.h>

#include "tuning/search_store.h"

#define SAME(field) (strcmp(rival->field, s.field) == 0)

/* Lying within the selection counts most, then the number of cases. */
static size_t fitness_of(const wg_stored_search *s, const wg_target *target)
{
    size_t selected = 0;
    for (size_t i = 0; target && i < target->case_count; ++i)
        selected += wg_has_text(s->cases, target->cases[i].name);
    return s->cases.count + (target && selected == s->cases.count ? SIZE_MAX / 2 : 0);
}

static const char *verdict_of(const wg_stored_search *s, double threshold)
{
    bool awaits_finals = s->count < 2, has_finalist = false;
    for (size_t i = 0; i < s->count; ++i) {
        const wg_variant *v = s->variants[i];
        /* Only finals that were cut short leave these. A confirmed variant comes before them. */
        if (v->state <= WG_RUNNER_UP || (v->state == WG_TIMED && v->finals > 0))
            return v->state == WG_CONFIRMED ? "confirmed" : "undecided";
        has_finalist |= v->state < WG_TIMED;
        awaits_finals |= v->merit >= 1 + threshold;
    }
    return awaits_finals && !has_finalist ? "undecided" : "no better than base";
}

wg_stored_searches wg_rank_searches(wg_pool *pool, wg_database *db, const wg_targets *targets,
                                    const char *device, double threshold)
{
    const wg_stored_searches all = wg_load_searches(pool, db);
    /* The latest is seen first, and ends up last. */
    wg_stored_search *const end = all.at + all.count;
    wg_stored_search *first = end;
    for (size_t i = all.count; i-- > 0;) {
        const wg_stored_search s = all.at[i];
        const wg_target *target = targets ? wg_find_target(targets, s.kernel, s.type) : NULL;
        const char *key = target ? target->space.kernel->recipe.key : NULL;
        if ((targets && !target) || (key && strcmp(key, s.run.revision) != 0) ||
            (device && strcmp(device, s.run.device) != 0))
            continue;
        wg_stored_search *rival = first;
        while (rival < end && !(SAME(kernel) && SAME(type) && SAME(run.device)))
            ++rival;
        if (rival == end)
            *--first = s;
        else if (SAME(run.toolkit) && SAME(run.revision) && SAME(base) &&
                 fitness_of(&s, target) > fitness_of(rival, target))
            *rival = s;
    }
    for (wg_stored_search *s = first; s < end; ++s) {
        wg_load_variants(s);
        s->verdict = verdict_of(s, threshold);
    }
    return (wg_stored_searches){first, (size_t)(end - first)};
}
