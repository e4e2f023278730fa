/* Prefix sums and maxima, and sums within runs of equal keys. */
#include <warpgauge/segments.h>

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "exclusive_sum",
     .choices = WG_WORDS([WG_EXCLUSIVE_SUM] = "exclusive_sum", [WG_INCLUSIVE_SUM] = "inclusive_sum",
                         [WG_EXCLUSIVE_MAX] = "exclusive_max", [WG_INCLUSIVE_MAX] = "inclusive_max",
                         "by_key", "inclusive_by_key", "deterministic")},
    {.name = "input_type",
     .kind = WG_AXIS_TYPE,
     .defaults = WG_SIGNED_TYPES,
     .choices = WG_WORDS(WG_ARITHMETIC_WORDS)},
    WG_ELEMENTS_AXIS,
    {.name = "key_type",
     .kind = WG_AXIS_TYPE,
     .defaults = "int32_t",
     .choices = WG_WORDS(WG_INTEGER_WORDS, WG_128_BIT_WORDS),
     .only_for = WG_WORDS("by_key", "inclusive_by_key")},
    WG_SEGMENTS_AXIS("by_key", "inclusive_by_key"),
    WG_DISTRIBUTION_AXIS,
    WG_OFFSET_TYPE_AXIS("exclusive_sum", "inclusive_sum", "exclusive_max", "inclusive_max",
                        "by_key", "inclusive_by_key", "deterministic"),
    {0},
};

static const void *values_input(wg_case *c, wg_type type, uint64_t count)
{
    /* Sums of full-range floats would overflow. */
    const bool is_float = type == WG_FLOAT || type == WG_DOUBLE;
    return wg_input(c, "values", type, count,
                    (wg_data){.has_range = is_float, .min = -1, .max = 1});
}

static void setup(wg_case *c, void *args)
{
    wg_scan_args *a = args;
    wg_adopt_file(c, "values", "input_type", "elements");
    a->mode = (wg_scan_mode)wg_axis_choice(c, "subalgo");
    a->type = wg_axis_type(c, "input_type");
    a->count = wg_axis_count(c, "elements");
    a->has_wide_offsets = wg_axis_choice(c, "offset_type") == WG_WIDE_OFFSETS;
    a->values = values_input(c, a->type, a->count);
    a->result = wg_output(c, "result", a->type, a->count);
    wg_set_items(c, a->count);
    wg_check_second_input(c);
}

static void setup_deterministic(wg_case *c, void *args)
{
    wg_deterministic_scan_args *a = args;
    setup(c, &a->scan);
    a->scan.mode = WG_EXCLUSIVE_SUM;
    a->has_wide_offsets = a->scan.has_wide_offsets;
    if (a->scan.type != WG_FLOAT && a->scan.type != WG_DOUBLE)
        wg_skip(c, "integer sums always have the same bits: use exclusive_sum");
    wg_check_same_bits(c);
}

static void setup_by_key(wg_case *c, void *args)
{
    wg_scan_by_key_args *a = args;
    wg_adopt_file(c, "values", "input_type", NULL);
    wg_adopt_file(c, "keys", "key_type", NULL);
    a->type = wg_axis_type(c, "input_type");
    a->key_type = wg_axis_type(c, "key_type");
    a->has_wide_offsets = wg_axis_choice(c, "offset_type") == WG_WIDE_OFFSETS;
    a->keys = wg_key_segments_input(c, a->key_type, "values", &a->count);
    a->values = values_input(c, a->type, a->count);
    a->result = wg_output(c, "result", a->type, a->count);
    wg_set_items(c, a->count);
    wg_check_second_input(c);
}

static void setup_inclusive_by_key(wg_case *c, void *args)
{
    setup_by_key(c, args);
    ((wg_scan_by_key_args *)args)->is_inclusive = true;
}

static const wg_benchmark benchmark = {
    .algo = "scan",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_scan_native, wg_scan_vendor, NULL},
    .args_bytes = sizeof(wg_scan_args),
    .args_name = "wg_scan_args",
    .setup = setup,
    .check = wg_scan_check,
};

static const wg_impl_table by_key_impls[] = {wg_scan_by_key_native, wg_scan_by_key_vendor, NULL};

static const wg_subalgo subalgos[] = {
    {.name = "by_key",
     .benchmark = {.impls = by_key_impls,
                   .args_bytes = sizeof(wg_scan_by_key_args),
                   .args_name = "wg_scan_by_key_args",
                   .setup = setup_by_key,
                   .check = wg_scan_by_key_check}},
    {.name = "inclusive_by_key",
     .benchmark = {.impls = by_key_impls,
                   .args_bytes = sizeof(wg_scan_by_key_args),
                   .args_name = "wg_scan_by_key_args",
                   .setup = setup_inclusive_by_key,
                   .check = wg_scan_by_key_check}},
    {.name = "deterministic",
     .defaults = WG_WORDS("input_type=float,double"),
     .benchmark = {.impls =
                       (const wg_impl_table[]){wg_scan_native, wg_deterministic_scan_vendor, NULL},
                   .args_bytes = sizeof(wg_deterministic_scan_args),
                   .args_name = "wg_deterministic_scan_args",
                   .setup = setup_deterministic,
                   .check = wg_scan_check}},
    {0},
};

int main(int argc, char **argv)
{
    return wg_main_with_subalgos(&benchmark, subalgos, argc, argv);
}
