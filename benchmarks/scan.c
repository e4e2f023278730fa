/* Prefix sums and maxima. */
#include <warpgauge/algorithms.h>

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "exclusive_sum",
     .choices =
         WG_WORDS([WG_EXCLUSIVE_SUM] = "exclusive_sum", [WG_INCLUSIVE_SUM] = "inclusive_sum",
                  [WG_EXCLUSIVE_MAX] = "exclusive_max", [WG_INCLUSIVE_MAX] = "inclusive_max")},
    {.name = "input_type", .kind = WG_AXIS_TYPE, .defaults = WG_SIGNED_TYPES},
    WG_ELEMENTS_AXIS,
    {0},
};

static void setup(wg_case *c, void *args)
{
    wg_scan_args *a = args;
    a->mode = (wg_scan_mode)wg_axis_choice(c, "subalgo");
    a->type = wg_axis_type(c, "input_type");
    a->count = wg_axis_count(c, "elements");
    /* Sums of full-range floats would overflow. */
    const bool is_float = a->type == WG_FLOAT || a->type == WG_DOUBLE;
    a->values = wg_input(c, "values", a->type, a->count,
                         (wg_data){.has_range = is_float, .min = -1, .max = 1});
    a->result = wg_output(c, "result", a->type, a->count);
    wg_set_items(c, a->count);
}

static const wg_benchmark benchmark = {
    .algo = "scan",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_scan_native, wg_scan_vendor, NULL},
    .args_bytes = sizeof(wg_scan_args),
    .setup = setup,
    .check = wg_scan_check,
};

int main(int argc, char **argv)
{
    return wg_main(&benchmark, argc, argv);
}
