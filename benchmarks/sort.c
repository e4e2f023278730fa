/* Sorts keys, or keys with values, stably and out of place. */
#include <warpgauge/algorithms.h>

enum { ASCENDING, DESCENDING };

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "keys",
     .choices = WG_WORDS("keys", "pairs")},
    {.name = "input_type", .kind = WG_AXIS_TYPE, .defaults = WG_SIGNED_TYPES},
    WG_ELEMENTS_AXIS,
    {.name = "entropy", .kind = WG_AXIS_ENTROPY, .defaults = "1.000,0.544,0.201"},
    {.name = "order",
     .kind = WG_AXIS_CHOICE,
     .defaults = "ascending",
     .choices = WG_WORDS([ASCENDING] = "ascending", [DESCENDING] = "descending")},
    WG_VALUE_TYPE_AXIS,
    {0},
};

static void setup(wg_case *c, void *args)
{
    wg_sort_args *a = args;
    a->type = wg_axis_type(c, "input_type");
    a->value_type = wg_axis_type(c, "value_type");
    a->descending = wg_axis_choice(c, "order") == DESCENDING;
    a->count = wg_axis_count(c, "elements");
    a->keys = wg_input(c, "keys", a->type, a->count, (wg_data){0});
    /* Ascending values let the checker see stability. */
    a->values = wg_input(c, "values", a->value_type, a->count, (wg_data){.counting = true});
    a->result = wg_output(c, "result", a->type, a->count);
    a->result_values = wg_output(c, "result_values", a->value_type, a->count);
    wg_set_items(c, a->count);
}

static const wg_benchmark benchmark = {
    .algo = "sort",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_sort_native, wg_sort_vendor, NULL},
    .args_bytes = sizeof(wg_sort_args),
    .setup = setup,
    .check = wg_sort_check,
};

int main(int argc, char **argv)
{
    return wg_main(&benchmark, argc, argv);
}
