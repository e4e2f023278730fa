#include "tuning/ahead.h"

#include <inttypes.h>

#include <warpgauge/backend.h>

#include "tuning/compiler.h"
#include "tuning/walk.h"

enum { BATCH = 256 };

typedef struct tally {
    uint64_t step; /* of the walk */
    uint64_t compiled;
    uint64_t failed;
} tally;

static void compile_batch(const wg_compiler *compiler, const wg_target *target, uint64_t seed,
                          double until, tally *t)
{
    wg_pool pool = {0};
    wg_variant variants[BATCH];
    size_t count = 0;
    while (count < BATCH && t->step < target->space.size) {
        const uint64_t number = wg_walk(target->space.size, seed, t->step++);
        if (wg_is_in_part(target, number))
            variants[count++] = (wg_variant){.number = number, .fate = WG_UNDECIDED};
    }
    for (size_t i = 0; i < count && wg_monotonic_seconds() < until &&
                       wg_compile(&pool, compiler, variants, count, i);
         ++i)
        ++*(variants[i].fate == WG_UNDECIDED ? &t->compiled : &t->failed);
    wg_stop_compiling(&pool, compiler, variants, count);
    wg_free_pool(&pool);
}

bool wg_compile_ahead(const wg_targets *targets, const wg_settings *settings, wg_status *status)
{
    wg_pool pool = {0};
    const double deadline = wg_monotonic_seconds() + settings->budget;
    for (size_t i = 0; i < targets->count; ++i) {
        const wg_target *target = &targets->at[i];
        const double now = wg_monotonic_seconds();
        const double until = now + (deadline - now) / (double)(targets->count - i);
        wg_compiler compiler;
        if (!wg_open_compiler(&pool, &compiler, &target->space, settings->work, status) ||
            !wg_compile_base(&pool, &compiler))
            break;
        compiler.keeps_errors = true;
        tally t = {0};
        while (t.step < target->space.size && wg_monotonic_seconds() < until &&
               status->code == WG_OK)
            compile_batch(&compiler, target, settings->seed, until, &t);
        printf("%s: %" PRIu64 " compiled and %" PRIu64 " uncompilable, of %" PRIu64 " variants\n",
               wg_target_name(&pool, target), t.compiled, t.failed, target->space.size);
    }
    wg_free_pool(&pool);
    return status->code == WG_OK;
}
