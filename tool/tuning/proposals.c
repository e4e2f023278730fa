#include "tuning/proposals.h"

#include <math.h>

enum { LEADERS = 6, ATTEMPTS = 64, ONE_RANDOM_IN = 5 };

/* By how much one quick trial may be off, or a case's best speed-up be beaten. */
static const double LEEWAY = 0.03;

static const wg_variant *best_in_case(const wg_stored_search *search, size_t c)
{
    const wg_variant *best = search->variants[0];
    for (size_t i = 1; i < search->count; ++i)
        if (search->variants[i]->state <= WG_DROPPED &&
            search->variants[i]->speedups[c] > fmax(best->speedups[c], 0))
            best = search->variants[i];
    return best;
}

bool wg_should_go_on(const wg_proposer *p, const wg_variant *v)
{
    if (v->state != WG_DROPPED || !p->is_guided)
        return v->state == WG_DROPPED || v->state == WG_UNDECIDED;
    const size_t count = p->search->cases.count;
    double hopes[count];
    for (size_t c = 0; c < count; ++c)
        hopes[c] = isnan(v->speedups[c]) ? best_in_case(p->search, c)->speedups[c] * (1 + LEEWAY)
                                         : v->speedups[c];
    const double hope = wg_score(hopes, p->search->weights, count);
    const double worst = v->speedups[wg_extreme_case(v->speedups, count, false)];
    wg_variant *leader;
    const bool has_leader = wg_find_leaders(p->search, &leader, 1) && !isnan(leader->merit);
    return worst >= wg_least_speedup(hope) - LEEWAY && (!has_leader || hope >= leader->score);
}

static size_t draw(wg_proposer *p, size_t choices)
{
    return wg_scramble(wg_scramble(p->seed) + p->draws++) % (choices ? choices : 1);
}

/* A leader with one value changed: to the next one, or to any. Or with some values of another good
 * variant, since gains often add up, and one case's gain may need several changes at once. */
static wg_choices breed(wg_proposer *p, wg_variant *const *leaders, size_t count)
{
    const wg_space *space = &p->target->space;
    wg_choices child = wg_nearest_variant(space, leaders[draw(p, 2) ? 0 : draw(p, count)]->values);
    if (draw(p, 3) == 0) {
        const size_t c = draw(p, p->search->cases.count);
        const wg_variant *other = draw(p, 2) ? leaders[draw(p, count)] : best_in_case(p->search, c);
        const wg_choices donor = wg_nearest_variant(space, other->values);
        for (size_t i = 0; i < space->count; ++i)
            child.of[i] = draw(p, 2) ? donor.of[i] : child.of[i];
        if (draw(p, 2))
            return child;
    }
    const size_t i = draw(p, space->count);
    const size_t choices = space->parameters[i]->count;
    const size_t next = child.of[i] + 2 * draw(p, 2) - 1;
    child.of[i] = next < choices && draw(p, 2) ? next : draw(p, choices);
    return child;
}

static wg_variant *add_if_new(wg_proposer *p, wg_choices choices)
{
    WG_SCOPED wg_pool scratch = {0};
    const wg_variant v = wg_name_variant(&scratch, &p->target->space, choices);
    if (!wg_is_in_part(p->target, v.values) || wg_map_has(p->search->known, v.values))
        return NULL;
    return wg_variant_of(p->search, v.values, v.label);
}

wg_variant *wg_propose(wg_proposer *p)
{
    while (p->earlier > 0) {
        wg_variant *v = p->search->variants[--p->earlier];
        if (wg_is_in_part(p->target, v->values) && wg_should_go_on(p, v))
            return v;
    }
    wg_variant *leaders[LEADERS];
    const bool breeds = p->is_guided && draw(p, ONE_RANDOM_IN) != 0;
    const size_t count = breeds ? wg_find_leaders(p->search, leaders, LEADERS) : 0;
    wg_variant *found = NULL;
    for (int attempt = 0; !found && count > 0 && attempt < ATTEMPTS; ++attempt)
        found = add_if_new(p, breed(p, leaders, count));
    const wg_space *space = &p->target->space;
    for (uint64_t attempt = 0; !found && attempt < ATTEMPTS * p->target->part_count; ++attempt)
        found = add_if_new(p, wg_variant_at(space, draw(p, (size_t)fminl(space->size, SIZE_MAX))));
    while (!found && p->step < space->size)
        found = add_if_new(p, wg_variant_at(space, p->step++));
    return found;
}
