#include "user_arrays.h"

#include <errno.h>
#include <math.h>
#include <string.h>

long double wg_user_item(const wg_user_array *file, uint64_t index)
{
#define READ_AS(id, T)                                                                             \
    case id:                                                                                       \
        return (long double)((const T *)file->items)[index];
    switch (file->shape.type) {
        WG_FOR_EACH_TYPE(READ_AS)
        WG_FOR_EACH_128_BIT_TYPE(READ_AS)
    default:
        return 0;
    }
}

static bool is_in_order(const wg_user_array *file, uint64_t first, uint64_t second)
{
#define COMPARE_AS(id, T)                                                                          \
    if (file->shape.type == (id))                                                                  \
        return ((const T *)file->items)[first] <= ((const T *)file->items)[second];
    WG_FOR_EACH_128_BIT_TYPE(COMPARE_AS)
    return wg_user_item(file, first) <= wg_user_item(file, second);
}

static void survey(wg_user_array *file)
{
    const uint64_t count = file->shape.count;
    uint64_t i = 0;
    while (i < count && is_in_order(file, i - (i > 0), i))
        ++i;
    file->first_unsorted = i;
    i = file->shape.type == WG_FLOAT || file->shape.type == WG_DOUBLE ? 0 : count;
    while (i < count && isfinite(wg_user_item(file, i)))
        ++i;
    file->first_not_finite = i;
}

/* Stored reports hold digests, so none of this may change. */
static uint64_t absorb_word(uint64_t hash, uint64_t word)
{
    hash = ((hash ^ word) + 1) * UINT64_C(0xBF58476D1CE4E5B9);
    hash = (hash ^ hash >> 32) * UINT64_C(0x94D049BB133111EB);
    return hash ^ hash >> 29;
}

static uint64_t absorb(uint64_t hash, const void *memory, uint64_t bytes)
{
    for (uint64_t done = 0; done < bytes; done += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)memory + done,
               bytes - done < sizeof word ? bytes - done : sizeof word);
        hash = absorb_word(hash, word);
    }
    return absorb_word(hash, bytes);
}

static uint64_t digest_of(const wg_user_array *file)
{
    const char *type = wg_type_name(file->shape.type);
    const uint64_t hash =
        absorb(absorb(file->shape.rows, file->name, strlen(file->name)), type, strlen(type));
    return absorb(hash, file->items, file->shape.count * wg_type_size(file->shape.type));
}

bool wg_load_user_array(wg_pool *pool, wg_user_array *file, wg_status *status)
{
    FILE *stream = fopen(file->path, "rb");
    if (stream) {
        file->items = wg_own(pool, wg_read_npy(stream, &file->shape, status), free);
        fclose(stream);
    } else {
        wg_set_error(status, WG_BAD_INPUT, "cannot read it: %s", strerror(errno));
    }
    if (!file->items)
        return wg_locate_error(status, "input %.80s: %.400s", file->name, file->path);
    survey(file);
    file->digest = digest_of(file);
    return true;
}
