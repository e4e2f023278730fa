#include "replays.h"

#include <string.h>

#include "devices.h"

enum {
    KEY_WORDS = 16,
    SLOT_BITS = 8,
    /* Recording is slow, so a job must first show that it repeats. */
    CALLS_BEFORE_RECORD = 8
};

/* A job without its padding. */
typedef struct job_key {
    uint64_t words[KEY_WORDS];
} job_key;

/* The latest job whose key fell here. */
typedef struct slot {
    job_key key;
    uint64_t calls;
    void *record;
} slot;

static slot slots[1 << SLOT_BITS];
static int pauses; /* a benchmark may call `measure` */
static uint64_t replays;

static job_key key_of(const wg_job *job)
{
    const wg_operands *o = &job->operands;
    return (job_key){{(uintptr_t)job->operation, (uintptr_t)job->scratch, (uint64_t)job->device,
                      o->type, (uintptr_t)o->input, o->rows, o->length, (uintptr_t)o->result,
                      (uintptr_t)o->positions.items, o->positions.count, (uintptr_t)o->other.items,
                      o->other.count, (uint64_t)o->positions.type << 32 | o->other.type,
                      2 * (uint64_t)o->is_reversed + o->is_sorted, o->k,
                      (uintptr_t)o->result_count}};
}

static slot *slot_of(const job_key *key)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < KEY_WORDS; ++i)
        hash = (hash ^ hash >> 32 ^ key->words[i]) * UINT64_C(0x9E3779B97F4A7C15);
    return &slots[hash >> (64 - SLOT_BITS)];
}

wg_error wg_launch_or_replay(const wg_job *job, wg_stream stream)
{
    if (pauses > 0 || wg_is_capturing(stream))
        return wg_launch_job(job, stream);
    const job_key key = key_of(job);
    slot *own = slot_of(&key);
    if (memcmp(own->key.words, key.words, sizeof key.words) != 0) {
        if (own->record)
            wg_free_record(own->record);
        *own = (slot){.key = key};
    }
    if (own->calls++ == CALLS_BEFORE_RECORD)
        own->record = wg_record_job(job);
    if (!own->record)
        return wg_launch_job(job, stream);
    ++replays;
    return wg_launch_record(own->record, stream);
}

void wg_pause_replays(bool is_paused)
{
    pauses += is_paused ? 1 : -1;
}

uint64_t wg_replay_count(void)
{
    return replays;
}
