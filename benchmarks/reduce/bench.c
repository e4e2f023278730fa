/* The sum or maximum of an array, and the sums of runs of equal keys. */
#include <warpgauge/segments.h>

#include "runs.h"

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "sum",
     .choices = WG_WORDS([WG_REDUCE_SUM] = "sum", [WG_REDUCE_MAX] = "custom", "by_key")},
    {.name = "input_type",
     .kind = WG_AXIS_TYPE,
     .defaults = WG_SIGNED_TYPES,
     .choices = WG_WORDS(WG_ARITHMETIC_WORDS)},
    WG_ELEMENTS_AXIS,
    {.name = "key_type",
     .kind = WG_AXIS_TYPE,
     .defaults = "int32_t",
     .choices = WG_WORDS(WG_INTEGER_WORDS, WG_128_BIT_WORDS),
     .only_for = WG_WORDS("by_key")},
    WG_RUNS_AXIS("by_key"),
    WG_DISTRIBUTION_AXIS,
    WG_OFFSET_TYPE_AXIS("sum", "custom", "by_key"),
    {0},
};

/* Sums of full-range floats would overflow. With one sign, they show an item that is left out. */
static wg_data summands(wg_type type)
{
    return (wg_data){.has_range = type == WG_FLOAT || type == WG_DOUBLE, .min = 0, .max = 1};
}

static void setup(wg_case *c, void *args)
{
    wg_reduce_args *a = args;
    wg_adopt_file(c, "values", "input_type", "elements");
    a->mode = (wg_reduce_mode)wg_axis_choice(c, "subalgo");
    a->type = wg_axis_type(c, "input_type");
    a->count = wg_axis_count(c, "elements");
    a->has_wide_offsets = wg_axis_choice(c, "offset_type") == WG_WIDE_OFFSETS;
    a->values = wg_input(c, "values", a->type, a->count, summands(a->type));
    a->result = wg_output(c, "result", a->type, 1);
    wg_set_items(c, a->count);
    wg_check_second_input(c);
}

static void setup_by_key(wg_case *c, void *args)
{
    wg_reduce_by_key_args *a = args;
    wg_adopt_file(c, "values", "input_type", NULL);
    wg_adopt_file(c, "keys", "key_type", NULL);
    a->type = wg_axis_type(c, "input_type");
    a->key_type = wg_axis_type(c, "key_type");
    a->has_wide_offsets = wg_axis_choice(c, "offset_type") == WG_WIDE_OFFSETS;
    a->keys = wg_key_segments_input(c, a->key_type, "values", &a->count);
    a->values = wg_input(c, "values", a->type, a->count, summands(a->type));
    const uint64_t runs = wg_count_runs(c, a);
    a->result = wg_output(c, "result", a->type, runs);
    a->result_keys = wg_output(c, "result_keys", a->key_type, runs);
    a->result_count = wg_output(c, "result_count", WG_UINT64, 1);
    wg_set_items(c, a->count);
    wg_check_second_input(c);
}

static const wg_benchmark benchmark = {
    .algo = "reduce",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_reduce_native, wg_reduce_vendor, NULL},
    .args_bytes = sizeof(wg_reduce_args),
    .args_name = "wg_reduce_args",
    .setup = setup,
    .check = wg_reduce_check,
};

static const wg_impl_table by_key_impls[] = {wg_reduce_by_key_native, wg_reduce_by_key_vendor,
                                             NULL};

static const wg_subalgo subalgos[] = {
    {.name = "by_key",
     .benchmark = {.impls = by_key_impls,
                   .args_bytes = sizeof(wg_reduce_by_key_args),
                   .args_name = "wg_reduce_by_key_args",
                   .setup = setup_by_key,
                   .check = wg_reduce_by_key_check}},
    {0},
};

int main(int argc, char **argv)
{
    return wg_main_with_subalgos(&benchmark, subalgos, argc, argv);
}
