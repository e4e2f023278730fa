#include "operations.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const wg_error error_of_call = (call);                                                     \
        if (error_of_call)                                                                         \
            return error_of_call;                                                                  \
    } while (0)

enum { ALIGNMENT = 256 };

/* One allocation holds the library's scratch and up to two arrays. */
typedef struct scratch {
    void *memory;
    size_t bytes;
} scratch;

static size_t padded_bytes(const wg_positions *array)
{
    const size_t bytes = array ? array->count * wg_type_size(array->type) : 0;
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* False if the caller only asks for the size. */
static bool provide(wg_workspace *workspace, scratch *s, wg_positions *first, wg_positions *second)
{
    workspace->scratch_bytes = ALIGNMENT + padded_bytes(first) + padded_bytes(second) + s->bytes;
    if (!workspace->scratch)
        return false;
    char *memory = workspace->scratch + -(uintptr_t)workspace->scratch % ALIGNMENT;
    if (first)
        first->items = memory;
    if (second)
        second->items = memory + padded_bytes(first);
    s->memory = memory + padded_bytes(first) + padded_bytes(second);
    return true;
}

static wg_error sort_segments(const wg_operands *o, wg_sort_args sort, wg_workspace *w)
{
    const bool has_offsets = o->other.count > 0;
    wg_positions offsets = {NULL, wg_position_type(sort.count),
                            has_offsets ? o->other.count : o->rows + 1};
    wg_positions keys = {o->result, o->type, sort.count};
    wg_segmented_sort_args args = {sort, {.count = offsets.count - 1}};
    scratch s = {0};
    TRY(wg_segmented_sort(NULL, &s.bytes, &args, w->stream));
    if (!provide(w, &s, &offsets, o->result ? NULL : &keys))
        return NULL;
    TRY(has_offsets ? wg_convert_offsets(offsets, o->other, sort.count, w->stream)
                    : wg_fill_multiples(offsets, o->length, w->stream));
    args.segments.offsets = offsets.items;
    args.sort.result = keys.items;
    return wg_segmented_sort(s.memory, &s.bytes, &args, w->stream);
}

wg_error wg_sort_rows(const wg_operands *o, wg_workspace *w)
{
    wg_sort_args args = {.type = o->type,
                         .value_type = o->positions.items ? WG_UINT64 : WG_NO_TYPE,
                         .descending = o->is_reversed,
                         .keys = o->input,
                         .count = o->rows * o->length,
                         .result = o->result,
                         .result_values = o->positions.items,
                         .nans_last = true,
                         .argsort = o->positions.items != NULL};
    if (o->rows != 1 || o->other.count > 0)
        return sort_segments(o, args, w);
    wg_positions keys = {o->result, o->type, args.count};
    scratch s = {0};
    TRY(wg_sort(NULL, &s.bytes, &args, w->stream));
    if (!provide(w, &s, o->result ? NULL : &keys, NULL))
        return NULL;
    args.result = keys.items;
    return wg_sort(s.memory, &s.bytes, &args, w->stream);
}

static wg_error topk_of_batch(const wg_operands *o, wg_workspace *w)
{
    if (o->length >= UINT32_MAX)
        return WG_UNSUPPORTED("several rows of 2^32 - 1 items or more");
    wg_batched_topk_args args = {.type = o->type,
                                 .smallest = o->is_reversed,
                                 .keys = o->input,
                                 .count = o->rows * o->length,
                                 .rows.count = o->rows,
                                 .k = o->k,
                                 .result = o->result,
                                 .sorted = o->is_sorted,
                                 .nans_last = true,
                                 .max_row_length = o->length};
    wg_positions offsets = {NULL, wg_position_type(args.count), o->rows + 1};
    wg_positions indices = {NULL, WG_UINT32, o->positions.count};
    scratch s = {0};
    TRY(wg_batched_topk(NULL, &s.bytes, &args, w->stream));
    if (!provide(w, &s, &offsets, &indices))
        return NULL;
    TRY(wg_fill_multiples(offsets, o->length, w->stream));
    args.rows.offsets = offsets.items;
    args.result_indices = indices.items;
    TRY(wg_batched_topk(s.memory, &s.bytes, &args, w->stream));
    return wg_convert_positions(o->positions, indices, w->stream);
}

wg_error wg_topk_of_rows(const wg_operands *o, wg_workspace *w)
{
    if (o->rows != 1)
        return topk_of_batch(o, w);
    wg_topk_args args = {.type = o->type,
                         .smallest = o->is_reversed,
                         .with_indices = true,
                         .keys = o->input,
                         .count = o->length,
                         .k = o->k,
                         .result = o->result,
                         .sorted = o->is_sorted,
                         .nans_last = true};
    wg_positions indices = {NULL, wg_position_type(o->length), o->k};
    scratch s = {0};
    TRY(wg_topk(NULL, &s.bytes, &args, w->stream));
    if (!provide(w, &s, &indices, NULL))
        return NULL;
    args.result_indices = indices.items;
    TRY(wg_topk(s.memory, &s.bytes, &args, w->stream));
    return wg_convert_positions(o->positions, indices, w->stream);
}

wg_error wg_search_sorted(const wg_operands *o, wg_workspace *w)
{
    wg_search_args args = {.mode = o->is_reversed ? WG_UPPER_BOUND : WG_LOWER_BOUND,
                           .type = o->type,
                           .haystack = o->input,
                           .count = o->length,
                           .needles = o->other.items,
                           .needle_count = o->other.count};
    wg_positions found = {o->positions.items, wg_search_result_type(&args), args.needle_count};
    const bool is_same_width = wg_type_size(found.type) == wg_type_size(o->positions.type);
    scratch s = {0};
    TRY(wg_search(NULL, &s.bytes, &args, w->stream));
    if (!provide(w, &s, is_same_width ? NULL : &found, NULL))
        return NULL;
    args.result = found.items;
    TRY(wg_search(s.memory, &s.bytes, &args, w->stream));
    return wg_finish_search(o->positions, &args, w->stream);
}

wg_error wg_merge_sorted(const wg_operands *o, wg_workspace *w)
{
    const wg_merge_args args = {.type = o->type,
                                .lhs = o->input,
                                .lhs_count = o->length,
                                .rhs = o->other.items,
                                .rhs_count = o->other.count,
                                .result = o->result};
    scratch s = {0};
    TRY(wg_merge(NULL, &s.bytes, &args, w->stream));
    if (!provide(w, &s, NULL, NULL))
        return NULL;
    TRY(wg_merge(s.memory, &s.bytes, &args, w->stream));
    return wg_finish_merge(&args, w->stream);
}

static wg_error sum(const wg_operands *o, const void *values, const void *row_numbers, scratch *s,
                    wg_stream stream)
{
    const wg_scan_args flat = {.mode = WG_INCLUSIVE_SUM,
                               .type = o->type,
                               .values = values,
                               .count = o->length,
                               .result = o->result};
    const wg_scan_by_key_args by_rows = {.type = o->type,
                                         .key_type = WG_UINT8,
                                         .keys = row_numbers,
                                         .values = values,
                                         .count = o->rows * o->length,
                                         .result = o->result,
                                         .is_inclusive = true};
    return o->rows == 1 ? wg_scan(s->memory, &s->bytes, &flat, stream)
                        : wg_scan_by_key(s->memory, &s->bytes, &by_rows, stream);
}

wg_error wg_sum_rows(const wg_operands *o, wg_workspace *w)
{
    wg_positions widened = {NULL, o->type, o->other.count};
    wg_positions row_numbers = {NULL, WG_UINT8, o->rows == 1 ? 0 : o->rows * o->length};
    scratch s = {0};
    TRY(sum(o, o->input, NULL, &s, w->stream));
    if (!provide(w, &s, &widened, &row_numbers))
        return NULL;
    if (widened.count > 0)
        TRY(wg_convert_positions(widened, o->other, w->stream));
    if (row_numbers.count > 0)
        TRY(wg_number_rows(row_numbers.items, row_numbers.count, o->length, w->stream));
    return sum(o, widened.count > 0 ? widened.items : o->input, row_numbers.items, &s, w->stream);
}

wg_error wg_find_runs(const wg_operands *o, wg_workspace *w)
{
    const wg_select_args heads = {.type = o->type,
                                  .keys = o->input,
                                  .count = o->length,
                                  .result = o->result,
                                  .result_count = o->result_count};
    wg_positions marks = {NULL, WG_INT64, o->positions.items ? o->length : 0};
    wg_scan_args runs = {.mode = WG_INCLUSIVE_SUM,
                         .type = WG_INT64,
                         .count = marks.count,
                         .result = o->positions.items};
    scratch s = {0};
    size_t scan_bytes = 0;
    TRY(wg_unique(NULL, &s.bytes, &heads, w->stream));
    TRY(marks.count > 0 ? wg_scan(NULL, &scan_bytes, &runs, w->stream) : NULL);
    s.bytes = scan_bytes > s.bytes ? scan_bytes : s.bytes;
    if (!provide(w, &s, &marks, NULL))
        return NULL;
    TRY(wg_unique(s.memory, &s.bytes, &heads, w->stream));
    if (marks.count == 0)
        return NULL;
    TRY(wg_mark_changes(marks.items, o->input, o->type, o->length, w->stream));
    runs.values = marks.items;
    TRY(wg_scan(s.memory, &s.bytes, &runs, w->stream));
    return o->other.items ? wg_measure_runs(o->other.items, runs.result, o->length, w->stream)
                          : NULL;
}
