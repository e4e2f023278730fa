#include "tuning/proposals.h"

#include "tuning/walk.h"

/* A guided search's proposals come from these in turn. */
typedef enum source { NEAR_LEADERS, RECORD_HOLDER, WALK } source;
static const source TURNS[] = {NEAR_LEADERS, NEAR_LEADERS, RECORD_HOLDER, NEAR_LEADERS, WALK};

typedef struct batch {
    wg_proposer *proposer;
    const wg_space *space;
    wg_variant *variants;
    size_t count;
} batch;

static bool add_if_new(batch *b, uint64_t number)
{
    const wg_ledger *ledger = b->proposer->ledger;
    for (size_t i = 0; i < b->count; ++i)
        if (b->variants[i].number == number)
            return false;
    if (!wg_is_in_part(ledger->target, number) ||
        wg_is_tried(ledger, number, !b->proposer->retries_dropped))
        return false;
    b->variants[b->count++] = (wg_variant){.number = number, .fate = WG_UNDECIDED};
    return true;
}

static bool add_from_walk(batch *b)
{
    wg_proposer *p = b->proposer;
    while (p->step < b->space->size)
        if (add_if_new(b, wg_walk(b->space->size, p->seed, p->step++)))
            return true;
    return false;
}

/* Gains in different parameters often add up, so the first tries what did well for the others. */
static bool add_cross(batch *b, const wg_leader *leaders, size_t count)
{
    for (size_t other = 1; other < count; ++other)
        for (size_t i = 0; i < b->space->count; ++i)
            if (add_if_new(b, wg_with_choice(b->space, leaders[0].number, i,
                                             wg_choice_of(b->space, leaders[other].number, i))))
                return true;
    return false;
}

/* One value changed. The parameters take turns, so that a long range does not crowd out a short. */
static bool add_neighbour(batch *b, uint64_t centre)
{
    const wg_space *space = b->space;
    wg_proposer *p = b->proposer;
    for (size_t turn = 0; turn < space->count; ++turn) {
        const size_t i = p->turn++ % space->count;
        const size_t choices = space->parameters[i]->count;
        for (size_t step = 0; step < choices; ++step)
            if (add_if_new(b, wg_with_choice(space, centre, i,
                                             wg_walk(choices, p->seed ^ p->proposed, step))))
                return true;
    }
    return false;
}

/* A random part of the values that are best in some case, and at times one more change. Cases often
 * take different strategies, and a better one may need several values changed at once. */
static bool add_blend(batch *b, uint64_t leader)
{
    enum { ATTEMPTS = 8 };
    const wg_proposer *p = b->proposer;
    uint64_t random = wg_scramble(p->seed) + p->proposed;
    for (int attempt = 0; attempt < ATTEMPTS; ++attempt) {
        random = wg_scramble(random);
        const uint64_t holder =
            p->records[(random >> WG_MAX_PARAMETERS) % p->ledger->target->case_count].holder;
        uint64_t blend = leader;
        for (size_t i = 0; i < b->space->count; ++i)
            if (random >> i & 1)
                blend = wg_with_choice(b->space, blend, i, wg_choice_of(b->space, holder, i));
        if (wg_scramble(random) % 2 ? add_neighbour(b, blend) : add_if_new(b, blend))
            return true;
    }
    return false;
}

static bool add_near_leaders(batch *b, const wg_leader *leaders, size_t count)
{
    if (add_cross(b, leaders, count))
        return true;
    for (size_t i = 0; i < count; ++i)
        if (add_neighbour(b, leaders[i].number))
            return true;
    return false;
}

size_t wg_propose(wg_proposer *proposer, const wg_leader *leaders, size_t leader_count,
                  wg_variant *variants, size_t most)
{
    batch b = {proposer, &proposer->ledger->target->space, variants, 0};
    for (; b.count < most; ++proposer->proposed) {
        const source turn = leader_count > 0 ? TURNS[proposer->proposed % WG_LENGTH(TURNS)] : WALK;
        if (!(turn == RECORD_HOLDER && add_blend(&b, leaders[0].number)) &&
            !(turn != WALK && add_near_leaders(&b, leaders, leader_count)) && !add_from_walk(&b))
            break;
    }
    return b.count;
}
