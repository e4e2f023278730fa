/* A case's segments: generated, or from a file of offsets, or the rows of a 2-D file. */
#include <inttypes.h>

#include <warpgauge/segments.h>

#include "base/segment_rule.h"
#include "buffers.h"
#include "file_inputs.h"

static wg_shape shape_of_offsets(uint64_t segment_count, uint64_t items)
{
    return (wg_shape){.type = wg_position_type(items), .count = segment_count + 1};
}

static wg_cut_args equal_rows(uint64_t rows, uint64_t length, uint64_t items)
{
    return (wg_cut_args){.cut = WG_CUT_FIXED, .max = length, .items = items, .count = rows};
}

static uint64_t count_uniform(wg_case *c, wg_cut_args cut)
{
    const uint32_t first_temporary = c->buffer_count;
    uint64_t count = 2 * cut.items / (cut.min + cut.max) + 1;
    uint64_t *on_device = wg_temporary(c, sizeof count);
    cut.scratch = wg_temporary(c, WG_CUT_SCRATCH_BYTES);
    cut.source = wg_source_of(c, "offsets");
    if (cut.scratch && wg_device_ok(c, wg_count_uniform_segments(&cut, on_device, c->stream)))
        wg_copy(c, &count, on_device, sizeof count);
    wg_free_buffers_from(c, first_temporary);
    return count;
}

/* `items` is the file of the input that is cut, if it has one. */
static wg_cut_args cut_by_axes(wg_case *c, const wg_user_array *items)
{
    if (items && items->shape.is_batch)
        return equal_rows(items->shape.rows, items->shape.columns, items->shape.count);
    const wg_segment_rule rule =
        wg_unpack_segment_rule(wg_read_axis(c, "segments", WG_AXIS_SEGMENTS));
    const uint64_t count = wg_axis_count(c, "elements");
    wg_cut_args cut = {
        .cut = WG_CUT_POWER_LAW, .min = rule.first, .max = rule.last, .items = count};
    switch (rule.generator) {
    case WG_FIXED:
        /* None of a user's items is dropped: they end in a short segment instead. */
        return items ? equal_rows((count + cut.max - 1) / cut.max, cut.max, count)
                     : equal_rows(count / cut.max, cut.max, count - count % cut.max);
    case WG_UNIFORM_SIZES:
        cut.cut = WG_CUT_UNIFORM;
        cut.count = count_uniform(c, cut);
        return cut;
    case WG_POWER_LAW:
        cut.count = rule.first;
        return cut;
    default:
        cut.count = count > rule.first ? count / rule.first : 1;
        return cut;
    }
}

static void store_offsets(wg_case *c, wg_cut_args cut, void *offsets)
{
    const uint32_t first_temporary = c->buffer_count;
    cut.offsets = offsets;
    cut.scratch = wg_temporary(c, WG_CUT_SCRATCH_BYTES);
    cut.source = wg_source_of(c, "offsets");
    if (cut.scratch)
        wg_device_ok(c, wg_cut_segments(&cut, c->stream));
    wg_free_buffers_from(c, first_temporary);
}

/* `items` is the file that gave the count, if one did. */
static void require_items(wg_case *c, uint64_t count, const wg_user_array *items)
{
    if (count > 0)
        return;
    if (!items)
        wg_skip(c, "there are too few elements to fill a segment");
    else if (items->shape.is_batch)
        wg_skip(c, "the input %s is an empty batch, of shape (%" PRIu64 ", %" PRIu64 ")",
                items->name, items->shape.rows, items->shape.columns);
    else
        wg_skip(c, "the input %s is empty", items->name);
}

static wg_segments generated_offsets(wg_case *c, wg_cut_args cut, const wg_user_array *items,
                                     uint64_t *count)
{
    *count = cut.items;
    require_items(c, cut.items, items);
    void *offsets = wg_add_buffer(c, "offsets", WG_INPUT, shape_of_offsets(cut.count, cut.items));
    store_offsets(c, cut, offsets);
    return (wg_segments){offsets, cut.count};
}

static uint64_t offset_at(const wg_user_array *file, uint64_t index)
{
    return (uint64_t)wg_user_item(file, index);
}

static bool are_offsets(wg_case *c, const wg_user_array *file, const wg_user_array *items)
{
    const wg_shape *shape = &file->shape;
    if (shape->type > WG_UINT64)
        wg_refuse(c, "%.400s: offsets must be integers%s, not %s", file->path,
                  wg_is_128_bit(shape->type) ? " of up to 64 bits" : "", wg_type_name(shape->type));
    else if (shape->count == 0 || wg_user_item(file, 0) != 0)
        wg_refuse(c, "%.400s: offsets must start with 0", file->path);
    else if (file->first_unsorted < shape->count)
        wg_refuse(c, "%.400s: offsets[%" PRIu64 "] is below the one before it", file->path,
                  file->first_unsorted);
    else if (items && offset_at(file, shape->count - 1) != items->shape.count)
        wg_refuse(c,
                  "%.400s: offsets must end with the number of %s, %" PRIu64 ", not with %" PRIu64,
                  file->path, items->name, items->shape.count, offset_at(file, shape->count - 1));
    else
        return true;
    return false;
}

/* The file may hold integers of any type; the kernels take `type`. */
static void upload_offsets(wg_case *c, void *to, const wg_user_array *file, wg_type type)
{
    const uint64_t bytes = file->shape.count * wg_type_size(type);
    WG_SCOPED wg_pool scratch = {0};
    void *converted = wg_take(&scratch, bytes, 1);
    for (uint64_t i = 0; i < file->shape.count; ++i) {
        if (type == WG_UINT32)
            ((uint32_t *)converted)[i] = (uint32_t)offset_at(file, i);
        else
            ((uint64_t *)converted)[i] = offset_at(file, i);
    }
    wg_copy(c, to, converted, bytes);
}

static wg_segments given_offsets(wg_case *c, const wg_user_array *file, const wg_user_array *items,
                                 uint64_t *count)
{
    *count = 0;
    if (!are_offsets(c, file, items))
        return (wg_segments){0};
    const uint64_t segment_count = file->shape.count - 1;
    *count = offset_at(file, segment_count);
    if (*count == 0)
        wg_skip(c, "the offsets end with 0, so no segment has an item");
    const wg_shape shape = shape_of_offsets(segment_count, *count);
    void *offsets = wg_add_buffer(c, "offsets", WG_INPUT, shape);
    if (offsets)
        upload_offsets(c, offsets, file, shape.type);
    return (wg_segments){offsets, segment_count};
}

wg_segments wg_segments_input(wg_case *c, const char *items, uint64_t *count)
{
    wg_adopt_file(c, items, NULL, "elements");
    const wg_user_array *item_file = wg_allow_batch(c, items);
    const wg_user_array *offset_file = wg_use_file(c, "offsets");
    if (!offset_file)
        return generated_offsets(c, cut_by_axes(c, item_file), item_file, count);
    const wg_segments segments = given_offsets(c, offset_file, item_file, count);
    wg_adopt_count(c, "elements", *count);
    return segments;
}

void wg_cut_alike(wg_case *c, const char *input, const char *items)
{
    const wg_user_array *file = wg_allow_batch(c, input);
    const wg_user_array *item_file = wg_allow_batch(c, items);
    if (file && file->shape.is_batch &&
        !(item_file && item_file->shape.is_batch && item_file->shape.rows == file->shape.rows))
        wg_refuse(c, "%.400s has %" PRIu64 " rows, so a file must give %s as many", file->path,
                  file->shape.rows, items);
}

const void *wg_key_segments_input(wg_case *c, wg_type key_type, const char *items, uint64_t *count)
{
    wg_adopt_file(c, items, NULL, "elements");
    wg_adopt_file(c, "keys", NULL, "elements");
    const wg_user_array *item_file = wg_allow_batch(c, items);
    const wg_user_array *key_file = wg_allow_batch(c, "keys");
    if (key_file) {
        if (wg_is_float(key_file->shape.type))
            wg_refuse(c, "%.400s holds %s, but keys must be integers, of any width", key_file->path,
                      wg_type_name(key_file->shape.type));
        *count = wg_axis_count(c, "elements");
        return wg_input(c, "keys", key_type, *count, (wg_data){0});
    }
    wg_use_file(c, "keys");
    const wg_cut_args cut = cut_by_axes(c, item_file);
    *count = cut.items;
    require_items(c, cut.items, item_file);
    void *keys =
        wg_add_buffer(c, "keys", WG_INPUT, (wg_shape){.type = key_type, .count = cut.items});
    const uint32_t first_temporary = c->buffer_count;
    void *offsets =
        wg_temporary(c, wg_multiply(c, cut.count + 1, wg_type_size(wg_position_type(cut.items))));
    store_offsets(c, cut, offsets);
    if (offsets && wg_device_ok(c, NULL))
        wg_device_ok(c,
                     wg_number_segments(keys, key_type, cut.items, offsets, cut.count, c->stream));
    wg_free_buffers_from(c, first_temporary);
    return keys;
}

static void limit_row(wg_case *c, uint64_t length)
{
    if (length >= UINT32_MAX)
        wg_refuse(c, "a row of %" PRIu64 " items is past the limit of 2^32 - 2", length);
}

wg_segments wg_rows_input(wg_case *c, const char *items, uint64_t *count)
{
    enum { EQUAL, RAGGED };
    const wg_user_array *item_file = wg_allow_batch(c, items);
    const wg_user_array *offset_file = wg_use_file(c, "offsets");
    if (offset_file) {
        const wg_segments rows = given_offsets(c, offset_file, item_file, count);
        wg_adopt_count(c, "rows", rows.count);
        for (uint64_t i = 0; *count >= UINT32_MAX && i < rows.count; ++i)
            limit_row(c, offset_at(offset_file, i + 1) - offset_at(offset_file, i));
        return rows;
    }
    if (item_file) {
        const wg_shape *shape = &item_file->shape;
        wg_adopt_count(c, "rows", shape->is_batch ? shape->rows : 1);
        wg_adopt_count(c, "row_length", shape->is_batch ? shape->columns : shape->count);
    }
    const uint64_t rows = wg_axis_count(c, "rows");
    const uint64_t length = wg_axis_count(c, "row_length");
    const bool is_ragged = !item_file && wg_axis_choice(c, "layout") == RAGGED;
    wg_cut_args cut = equal_rows(rows, length, wg_multiply(c, rows, length));
    cut.cut = is_ragged ? WG_CUT_RAGGED : WG_CUT_FIXED;
    limit_row(c, is_ragged ? length + length / 4 * 2 : length);
    return generated_offsets(c, cut, item_file, count);
}
