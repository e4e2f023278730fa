/* Test data, made on the device. The same arguments give the same bits on every back end. */
#ifndef WARPGAUGE_DATA_H
#define WARPGAUGE_DATA_H

#include <warpgauge/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Entropy per bit. The value of the first five is the number of random words that are ANDed. */
typedef enum wg_entropy {
    WG_ENTROPY_OF_CASE, /* the case's `entropy` axis, or 1.000 if it has none */
    WG_ENTROPY_1_000,
    WG_ENTROPY_0_811,
    WG_ENTROPY_0_544,
    WG_ENTROPY_0_337,
    WG_ENTROPY_0_201,
    WG_ENTROPY_0_000
} wg_entropy;

/* What an input holds. All zeros means random bits; floats are then finite, of both signs. */
typedef struct wg_data {
    wg_entropy entropy;
    bool sorted;
    bool has_range; /* values are spread over [min, max] instead */
    double min;
    double max;
    bool counting; /* values are first, first + 1, ... instead */
    uint64_t first;
    bool without_nans; /* WG_WITH_NANS gives the largest value in place of a NaN */
} wg_data;

/* Names one random sequence: item i depends on nothing but these and i. */
typedef struct wg_source {
    uint64_t seed;
    uint64_t sequence;
} wg_source;

/* Enqueues the filling of `items`. Sorting is left to the caller. */
wg_error wg_generate(void *items, wg_type type, uint64_t count, const wg_data *data,
                     wg_source source, wg_stream stream);

typedef enum wg_distribution {
    WG_UNIFORM,
    WG_NORMAL,
    WG_ZIPF,
    WG_SORTED, /* this and the next are uniform until the caller sorts them */
    WG_REVERSED,
    WG_TIMESTAMPS, /* in this, WG_SAWTOOTH and WG_NEARLY_SORTED, an item depends on the count too */
    WG_CLUSTERED,
    WG_FEW_DISTINCT,
    WG_SAWTOOTH,
    WG_NEARLY_SORTED,
    WG_WITH_NANS
} wg_distribution;

/* wg_generate for any distribution. See docs/workloads.md. */
wg_error wg_generate_from(wg_distribution distribution, void *items, wg_type type, uint64_t count,
                          const wg_data *data, wg_source source, wg_stream stream);

/* Enqueues a copy, which may be in place, that turns 16-bit floats of either kind into int16_t of
 * the same order, or back. */
wg_error wg_recode_halves(void *to, const void *from, uint64_t count, wg_stream stream);

typedef enum wg_cut {
    WG_CUT_FIXED,     /* segments of `max` items; the last takes what is left */
    WG_CUT_UNIFORM,   /* of `min` to `max` items; the last is cut to fit */
    WG_CUT_POWER_LAW, /* of log-normal sizes, scaled to the total */
    WG_CUT_RAGGED     /* as fixed, but each inner offset moves by up to max / 4 either way */
} wg_cut;

enum { WG_CUT_SCRATCH_BYTES = 1 << 17 };

typedef struct wg_cut_args {
    wg_cut cut;
    uint64_t min;
    uint64_t max;
    uint64_t items;
    uint64_t count; /* of segments */
    void *offsets;  /* count + 1 of wg_position_type(items) */
    wg_source source;
    void *scratch; /* WG_CUT_SCRATCH_BYTES, zeroed */
} wg_cut_args;

/* Enqueues the adding to *count of how many uniform segments cover the items. */
wg_error wg_count_uniform_segments(const wg_cut_args *args, uint64_t *count, wg_stream stream);

/* Enqueues the filling of the offsets. */
wg_error wg_cut_segments(const wg_cut_args *args, wg_stream stream);

/* Enqueues the giving to each item of its segment's number as a key, wrapped to `key_type`. The
 * halves of a 128-bit key take turns to count, so that neither alone tells the segments apart. */
wg_error wg_number_segments(void *keys, wg_type key_type, uint64_t items, const void *offsets,
                            uint64_t segment_count, wg_stream stream);

enum { WG_DEAL_SCRATCH_BYTES = 1 << 16 };

typedef struct wg_deal_args {
    wg_type type;
    const void *items; /* lhs_count + rhs_count of them */
    void *lhs;
    uint64_t lhs_count;
    void *rhs;
    uint64_t rhs_count;
    wg_entropy entropy;
    wg_source source;
    void *scratch; /* WG_DEAL_SCRATCH_BYTES */
} wg_deal_args;

/* Enqueues the dealing of items, in order, to two sides. A random byte per item picks the left
 * if it is below the left's share of 256, until one side is full. */
wg_error wg_deal(const wg_deal_args *args, wg_stream stream);

/* Enqueues the adding of a hash of `memory`, which is aligned to 8 bytes, to *sum. */
wg_error wg_digest(const void *memory, uint64_t bytes, uint64_t *sum, wg_stream stream);

/* Enqueues a read of `memory`, which is aligned to 16 bytes, as fast as the device can. */
wg_error wg_read_all(const void *memory, uint64_t bytes, uint32_t *sink, wg_stream stream);

#ifdef __cplusplus
}
#endif
#endif
