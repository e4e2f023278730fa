/* No runtime tells whether other streams are busy, so stray work is found by what it writes. Work
 * that ends late changes the outputs after the launch's stream has passed the launch. Work that
 * starts early runs while that stream is held, and the poison behind the hold then wipes it out.
 * Neither can happen to a launch that forks from its stream and joins it again. */
#include "stray_work.h"

#include <time.h>

#include "check/verify.h"
#include "data/buffers.h"

enum { POISON = 0xC3 };

static bool digest_writes(const wg_sampler *sampler, uint64_t *sum)
{
    wg_case *c = sampler->c;
    for (const wg_buffer *buffer = c->buffers; buffer < c->buffers + c->buffer_count; ++buffer)
        if (buffer->kind == WG_OUTPUT)
            wg_device_ok(c, wg_digest(buffer->data, buffer->bytes, sum, c->stream));
    return wg_device_ok(c,
                        wg_digest(sampler->scratch.data, sampler->scratch.bytes, sum, c->stream));
}

static bool launch_behind_hold(const wg_sampler *sampler, long hold_nanoseconds, uint64_t *sum)
{
    wg_case *c = sampler->c;
    /* The poison must not wipe out what a reset has restored. */
    const bool is_enqueued = (!sampler->holds_stream || wg_device_ok(c, c->backend->hold())) &&
                             (wg_has_reset(c) || wg_poison_outputs(c, POISON)) &&
                             wg_enqueue_launch(sampler) && digest_writes(sampler, sum);
    if (sampler->holds_stream) {
        nanosleep(&(struct timespec){.tv_nsec = hold_nanoseconds}, NULL);
        c->backend->release();
    }
    return is_enqueued;
}

static bool probe(const wg_sampler *sampler, long hold_nanoseconds)
{
    wg_case *c = sampler->c;
    uint64_t digests[2];
    if (!wg_poison_outputs(c, POISON) || !wg_reset_case(c))
        return false;
    uint64_t *sums = wg_temporary(c, sizeof digests);
    if (sums && launch_behind_hold(sampler, hold_nanoseconds, &sums[0]) &&
        wg_device_ok(c, c->backend->synchronize_device()) && digest_writes(sampler, &sums[1]) &&
        wg_copy(c, digests, sums, sizeof digests) && digests[0] != digests[1])
        wg_fail(c, "left work running on another stream: it wrote after the call's stream had "
                   "finished");
    wg_free_temporaries(c);
    if (c->status.code != WG_OK)
        return false;
    if (!wg_verify(c, &sampler->scratch) && c->status.code == WG_WRONG_RESULT)
        wg_locate_error(&c->status, "it is wrong, or has work on another stream that does not wait "
                                    "for the call's");
    return c->status.code == WG_OK;
}

bool wg_check_streams(wg_sampler *sampler)
{
    wg_case *c = sampler->c;
    /* Work that ends just between the poison and the first digest cannot do so for both holds. */
    return sampler->is_floor ||
           (wg_launch_first(sampler) && wg_device_ok(c, c->backend->synchronize_device()) &&
            probe(sampler, 0) && probe(sampler, 2000000));
}
