/* A valid call of each algorithm, for tests that treat them all alike. */
#ifndef WG_TEST_PROBLEMS_H
#define WG_TEST_PROBLEMS_H

#include "support/device.h"
#include "support/test.h"

enum { PROBLEM_K = 5, PROBLEM_SEGMENTS = 4, MAX_BUFFERS = 6 };

typedef enum contents { RESULTS, RANDOM_KEYS, SORTED_KEYS, RUNS, POSITIONS, OFFSETS } contents;

/* `field` is the offset of its pointer in the arguments. `base` is the first of POSITIONS, and the
 * last of OFFSETS. */
typedef struct buffer {
    size_t field;
    contents contents;
    wg_type type;
    uint64_t count;
    uint64_t base;
} buffer;

typedef union any_args {
    wg_search_args search;
    wg_merge_args merge;
    wg_sort_args sort;
    wg_segmented_sort_args segmented_sort;
    wg_scan_args scan;
    wg_scan_by_key_args scan_by_key;
    wg_topk_args topk;
    wg_batched_topk_args batched_topk;
    wg_reduce_args reduce;
    wg_reduce_by_key_args reduce_by_key;
    wg_select_args select;
    wg_transform_args transform;
} any_args;

#define FIELD(name) offsetof(any_args, name)

/* The pointers in `args` are NULL until allocate_buffers. A buffer of WG_NO_TYPE ends the list. */
typedef struct problem {
    any_args args;
    size_t type_field;
    size_t count_field;
    buffer buffers[MAX_BUFFERS + 1];
} problem;

static inline problem search_problem(wg_type type, uint64_t count)
{
    return (problem){
        {.search = {.mode = WG_UPPER_BOUND, .type = type, .count = count, .needle_count = count}},
        FIELD(search.type),
        FIELD(search.count),
        {{FIELD(search.haystack), SORTED_KEYS, type, count, 0},
         {FIELD(search.needles), RANDOM_KEYS, type, count, 0},
         {FIELD(search.result), RESULTS, WG_UINT32, count, 0}}};
}

static inline problem merge_problem(wg_type type, uint64_t count)
{
    const uint64_t lhs = count / 3;
    const uint64_t rhs = count - lhs;
    return (problem){
        {.merge = {.type = type, .value_type = WG_UINT32, .lhs_count = lhs, .rhs_count = rhs}},
        FIELD(merge.type),
        FIELD(merge.rhs_count),
        {{FIELD(merge.lhs), SORTED_KEYS, type, lhs, 0},
         {FIELD(merge.lhs_values), POSITIONS, WG_UINT32, lhs, 0},
         {FIELD(merge.rhs), SORTED_KEYS, type, rhs, 0},
         {FIELD(merge.rhs_values), POSITIONS, WG_UINT32, rhs, lhs},
         {FIELD(merge.result), RESULTS, type, count, 0},
         {FIELD(merge.result_values), RESULTS, WG_UINT32, count, 0}}};
}

static inline problem sort_problem(wg_type type, uint64_t count)
{
    return (problem){{.sort = {.type = type, .value_type = WG_UINT32, .count = count}},
                     FIELD(sort.type),
                     FIELD(sort.count),
                     {{FIELD(sort.keys), RANDOM_KEYS, type, count, 0},
                      {FIELD(sort.values), POSITIONS, WG_UINT32, count, 0},
                      {FIELD(sort.result), RESULTS, type, count, 0},
                      {FIELD(sort.result_values), RESULTS, WG_UINT32, count, 0}}};
}

static inline problem segmented_sort_problem(wg_type type, uint64_t count)
{
    const uint64_t segments = count ? PROBLEM_SEGMENTS : 0;
    return (problem){
        {.segmented_sort = {{.type = type, .count = count}, {.count = segments}}},
        FIELD(segmented_sort.sort.type),
        FIELD(segmented_sort.sort.count),
        {{FIELD(segmented_sort.sort.keys), RANDOM_KEYS, type, count, 0},
         {FIELD(segmented_sort.segments.offsets), OFFSETS, WG_UINT32, segments + 1, count},
         {FIELD(segmented_sort.sort.result), RESULTS, type, count, 0}}};
}

static inline problem scan_problem(wg_type type, uint64_t count)
{
    return (problem){{.scan = {.mode = WG_EXCLUSIVE_SUM, .type = type, .count = count}},
                     FIELD(scan.type),
                     FIELD(scan.count),
                     {{FIELD(scan.values), RANDOM_KEYS, type, count, 0},
                      {FIELD(scan.result), RESULTS, type, count, 0}}};
}

static inline problem scan_by_key_problem(wg_type type, uint64_t count)
{
    /* The vendors' 128-bit sums are not built for narrower keys. */
    const wg_type key_type = wg_is_128_bit(type) ? WG_UINT32 : WG_UINT8;
    return (problem){{.scan_by_key = {.type = type, .key_type = key_type, .count = count}},
                     FIELD(scan_by_key.type),
                     FIELD(scan_by_key.count),
                     {{FIELD(scan_by_key.keys), RUNS, key_type, count, 0},
                      {FIELD(scan_by_key.values), RANDOM_KEYS, type, count, 0},
                      {FIELD(scan_by_key.result), RESULTS, type, count, 0}}};
}

static inline problem topk_problem(wg_type type, uint64_t count)
{
    const uint64_t k = count ? PROBLEM_K : 0;
    return (problem){{.topk = {.type = type, .with_indices = true, .count = count, .k = k}},
                     FIELD(topk.type),
                     FIELD(topk.count),
                     {{FIELD(topk.keys), RANDOM_KEYS, type, count, 0},
                      {FIELD(topk.result), RESULTS, type, k, 0},
                      {FIELD(topk.result_indices), RESULTS, WG_UINT32, k, 0}}};
}

static inline problem batched_topk_problem(wg_type type, uint64_t count)
{
    const uint64_t rows = count ? PROBLEM_SEGMENTS : 0;
    return (problem){
        {.batched_topk = {.type = type, .count = count, .rows = {.count = rows}, .k = PROBLEM_K}},
        FIELD(batched_topk.type),
        FIELD(batched_topk.count),
        {{FIELD(batched_topk.keys), RANDOM_KEYS, type, count, 0},
         {FIELD(batched_topk.rows.offsets), OFFSETS, WG_UINT32, rows + 1, count},
         {FIELD(batched_topk.result), RESULTS, type, rows * PROBLEM_K, 0},
         {FIELD(batched_topk.result_indices), RESULTS, WG_UINT32, rows * PROBLEM_K, 0}}};
}

static inline problem reduce_problem(wg_type type, uint64_t count)
{
    return (problem){{.reduce = {.mode = WG_REDUCE_MAX, .type = type, .count = count}},
                     FIELD(reduce.type),
                     FIELD(reduce.count),
                     {{FIELD(reduce.values), RANDOM_KEYS, type, count, 0},
                      {FIELD(reduce.result), RESULTS, type, 1, 0}}};
}

static inline problem reduce_by_key_problem(wg_type type, uint64_t count)
{
    return (problem){{.reduce_by_key = {.type = type, .key_type = WG_UINT32, .count = count}},
                     FIELD(reduce_by_key.type),
                     FIELD(reduce_by_key.count),
                     {{FIELD(reduce_by_key.keys), RUNS, WG_UINT32, count, 0},
                      {FIELD(reduce_by_key.values), POSITIONS, type, count, 0},
                      {FIELD(reduce_by_key.result), RESULTS, type, count, 0},
                      {FIELD(reduce_by_key.result_keys), RESULTS, WG_UINT32, count, 0},
                      {FIELD(reduce_by_key.result_count), RESULTS, WG_UINT64, 1, 0}}};
}

static inline problem select_problem(wg_type type, uint64_t count)
{
    return (problem){{.select = {.mode = WG_SELECT_FLAGGED, .type = type, .count = count}},
                     FIELD(select.type),
                     FIELD(select.count),
                     {{FIELD(select.keys), RANDOM_KEYS, type, count, 0},
                      {FIELD(select.flags), RUNS, WG_UINT8, count, 0},
                      {FIELD(select.result), RESULTS, type, count, 0},
                      {FIELD(select.result_count), RESULTS, WG_UINT64, 1, 0}}};
}

static inline problem transform_problem(wg_type type, uint64_t count)
{
    return (problem){
        {.transform = {.mode = WG_TRANSFORM_NSTREAM, .type = type, .count = count, .scalar = {3}}},
        FIELD(transform.type),
        FIELD(transform.count),
        {{FIELD(transform.a), RANDOM_KEYS, type, count, 0},
         {FIELD(transform.b), RANDOM_KEYS, type, count, 0},
         {FIELD(transform.c), RANDOM_KEYS, type, count, 0},
         {FIELD(transform.result), RESULTS, type, count, 0}}};
}

typedef struct algorithm {
    const char *name;
    problem (*problem_of)(wg_type type, uint64_t count);
    wg_impl_table native;
    wg_impl_table vendor;
    void (*check)(wg_case *c, const void *args);
} algorithm;

#define ALGORITHM(x)                                                                               \
    {                                                                                              \
#x, x##_problem, wg_##x##_native, wg_##x##_vendor, wg_##x##_check                          \
    }

enum {
    SEARCH,
    MERGE,
    SORT,
    SEGMENTED_SORT,
    SCAN,
    SCAN_BY_KEY,
    TOPK,
    BATCHED_TOPK,
    REDUCE,
    REDUCE_BY_KEY,
    SELECT,
    TRANSFORM,
    MERGE_SORT,
    ALGORITHMS
};

static const algorithm algorithms[ALGORITHMS] = {
    ALGORITHM(search),
    ALGORITHM(merge),
    ALGORITHM(sort),
    ALGORITHM(segmented_sort),
    ALGORITHM(scan),
    ALGORITHM(scan_by_key),
    ALGORITHM(topk),
    ALGORITHM(batched_topk),
    ALGORITHM(reduce),
    ALGORITHM(reduce_by_key),
    ALGORITHM(select),
    ALGORITHM(transform),
    {"merge_sort", sort_problem, wg_merge_sort_native, wg_merge_sort_vendor, wg_sort_check}};

static inline void *pointer_at(const problem *p, size_t field)
{
    void *pointer;
    memcpy(&pointer, (const char *)&p->args + field, sizeof pointer);
    return pointer;
}

static inline void set_pointer(problem *p, size_t field, void *pointer)
{
    memcpy((char *)&p->args + field, &pointer, sizeof pointer);
}

static inline void allocate_buffers(problem *p)
{
    for (const buffer *b = p->buffers; b->type != WG_NO_TYPE; ++b)
        set_pointer(p, b->field, device_array(b->type, b->count, 0));
}

static inline void generate_into(void *items, const buffer *b, wg_data data)
{
    const wg_source source = {random_word(), 0};
    assert_null(wg_generate(items, b->type, b->count, &data, source, device.stream));
}

static inline void generate_sorted_into(void *items, const buffer *b)
{
    const wg_sort_args args = {.type = b->type,
                               .keys = generated(b->type, b->count, (wg_data){0}),
                               .count = b->count,
                               .result = items};
    run_impl(wg_find_impl(wg_sort_vendor(), "vendor", b->type), &args);
}

/* Segments of random lengths. */
static inline void generate_offsets_into(void *items, const buffer *b)
{
    const keys offsets = new_keys(b->type, b->count);
    for (uint64_t i = 0; i < b->count; ++i)
        set_bits(offsets, i, i == 0 ? 0 : i == 1 ? b->base : random_below(b->base + 1));
    upload_to(items, sorted(offsets));
}

enum { UNWRITTEN = 0x5A };

/* Gives the inputs new random contents, fills the results with UNWRITTEN, and waits. */
static inline void fill_buffers(const problem *p)
{
    for (const buffer *b = p->buffers; b->type != WG_NO_TYPE; ++b) {
        void *items = pointer_at(p, b->field);
        if (b->contents == RESULTS)
            assert_null(backend->fill(items, UNWRITTEN, b->count * wg_type_size(b->type)));
        else if (b->contents == RANDOM_KEYS)
            generate_into(items, b, (wg_data){0});
        else if (b->contents == RUNS)
            generate_into(items, b, (wg_data){.entropy = WG_ENTROPY_0_201});
        else if (b->contents == POSITIONS)
            generate_into(items, b, (wg_data){.counting = true, .first = b->base});
        else if (b->contents == SORTED_KEYS)
            generate_sorted_into(items, b);
        else
            generate_offsets_into(items, b);
    }
    assert_null(backend->synchronize());
}

/* With scratch of its own. */
static inline wg_call call_of(const wg_impl *row, const problem *p, wg_stream stream)
{
    wg_call call = {.args = &p->args, .policy = row->policy, .stream = stream};
    call.scratch_bytes = row->scratch_bytes(&call);
    call.scratch = device_array(WG_UINT8, call.scratch_bytes, 0);
    assert_null(backend->synchronize());
    return call;
}

#endif
