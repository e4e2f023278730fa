#include "file_inputs.h"

#include <inttypes.h>
#include <string.h>

#include "base/values.h"
#include "buffers.h"

static const wg_user_array *file_for(const wg_case *c, const char *input)
{
    for (uint32_t i = 0; i < c->spec.files.count; ++i)
        if (strcmp(c->spec.files.at[i].name, input) == 0)
            return &c->spec.files.at[i];
    return NULL;
}

const wg_user_array *wg_use_file(wg_case *c, const char *input)
{
    wg_file_use *use = &c->file_use;
    wg_append(use->inputs, sizeof use->inputs, "%s%s", use->inputs[0] ? ", " : "", input);
    const wg_user_array *file = file_for(c, input);
    if (file)
        use->files_used |= 1U << (file - c->spec.files.at);
    return file;
}

const wg_user_array *wg_allow_batch(wg_case *c, const char *input)
{
    const wg_user_array *file = file_for(c, input);
    if (file)
        c->file_use.batches_allowed |= 1U << (file - c->spec.files.at);
    return file;
}

static bool is_unwanted_batch(const wg_case *c, uint32_t index)
{
    return c->spec.files.at[index].shape.is_batch && !(c->file_use.batches_allowed & 1U << index);
}

bool wg_takes_all_files(wg_case *c)
{
    bool takes_all = true;
    for (uint32_t i = 0; i < c->spec.files.count; ++i) {
        const wg_user_array *file = &c->spec.files.at[i];
        const bool is_used = c->file_use.files_used & 1U << i;
        if (!is_used && !c->file_use.inputs[0])
            wg_refuse(c, "there is no input '%.80s' here, nor any other", file->name);
        else if (!is_used)
            wg_refuse(c, "there is no input '%.80s' here, only: %s", file->name,
                      c->file_use.inputs);
        else if (is_unwanted_batch(c, i))
            wg_refuse(
                c,
                "%.400s has 2 dimensions, which means a batch, but %s is flat here: save a.ravel()",
                file->path, file->name);
        takes_all = takes_all && is_used && !is_unwanted_batch(c, i);
    }
    return takes_all;
}

/* The first file decides an axis. wg_input refuses a later file that disagrees. */
static void adopt(wg_case *c, uint32_t axis, uint64_t value)
{
    wg_file_use *use = &c->file_use;
    if (!(use->axes_adopted & 1U << axis) && c->spec.values[axis] != WG_UNUSED_AXIS) {
        use->axes_adopted |= 1U << axis;
        c->spec.values[axis] = value;
    }
}

void wg_adopt_count(wg_case *c, const char *axis, uint64_t count)
{
    uint32_t index = 0;
    if (wg_find_case_axis(c, axis, WG_AXIS_COUNT, &index))
        adopt(c, index, count);
}

static void refuse_type(wg_case *c, const wg_axis *axis, const wg_user_array *file)
{
    char allowed[256] = "";
    for (wg_type type = WG_INT8; type <= WG_UINT128; ++type)
        if (wg_allows_type(axis, type))
            wg_append(allowed, sizeof allowed, "%s%s", allowed[0] ? ", " : "", wg_type_name(type));
    wg_refuse(c, "%.400s holds %s, which %s cannot be here: convert it to one of %s", file->path,
              wg_type_name(file->shape.type), axis->name, allowed);
}

/* If the axis lacks the file's type, another of the same size will do: values that are only moved,
 * such as those of pairs, can be any bits. */
static void adopt_type(wg_case *c, uint32_t index, const wg_user_array *file)
{
    const wg_axis *axis = c->spec.axes[index];
    wg_type type = file->shape.type;
    /* An axis with floats is for numbers, and the bits of another type will not do. */
    const bool takes_bits =
        axis->choices && !(wg_is_16_bit_float(type) && wg_allows_type(axis, WG_FLOAT));
    for (wg_type other = WG_INT8; other <= WG_UINT128 && !wg_allows_type(axis, type); ++other)
        if (wg_type_size(other) == wg_type_size(type) && takes_bits && !wg_is_16_bit_float(other))
            type = other;
    if (wg_allows_type(axis, type))
        adopt(c, index, type);
    else if (c->spec.values[index] != WG_UNUSED_AXIS)
        refuse_type(c, axis, file);
}

void wg_adopt_file(wg_case *c, const char *input, const char *type_axis, const char *count_axis)
{
    const wg_user_array *file = file_for(c, input);
    uint32_t index = 0;
    if (file && type_axis && wg_find_case_axis(c, type_axis, WG_AXIS_TYPE, &index))
        adopt_type(c, index, file);
    if (file && count_axis)
        wg_adopt_count(c, count_axis, file->shape.count);
}

bool wg_count_of_file(const wg_case *c, const char *input, uint64_t *count)
{
    const wg_user_array *file = file_for(c, input);
    if (file)
        *count = file->shape.count;
    return file != NULL;
}

static void check_fit(wg_case *c, const wg_user_array *file, wg_type type, uint64_t count,
                      const wg_data *data)
{
    const wg_shape *shape = &file->shape;
    if (data->counting ? wg_type_size(shape->type) != wg_type_size(type) : shape->type != type)
        wg_refuse(c, "%.400s holds %s, but %s must be %s here", file->path,
                  wg_type_name(shape->type), file->name, wg_type_name(type));
    else if (shape->count != count)
        wg_refuse(c, "%.400s holds %" PRIu64 " items, but %s must have %" PRIu64 " here",
                  file->path, shape->count, file->name, count);
    else if (data->sorted && file->first_unsorted < count)
        wg_refuse(c, "%.400s is not sorted: %s[%" PRIu64 "] is NaN or below the item before it",
                  file->path, file->name, file->first_unsorted);
    else if (data->has_range && file->first_not_finite < count)
        wg_refuse(c, "%.400s: %s[%" PRIu64 "] is not finite, so no result could be checked",
                  file->path, file->name, file->first_not_finite);
}

const void *wg_file_input(wg_case *c, const wg_user_array *file, wg_type type, uint64_t count,
                          const wg_data *data)
{
    check_fit(c, file, type, count, data);
    wg_shape shape = file->shape;
    shape.type = type;
    void *items = wg_add_buffer(c, file->name, WG_INPUT, shape);
    wg_copy(c, items, file->items, shape.count * wg_type_size(type));
    return items;
}
