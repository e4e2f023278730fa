/* Merges two sorted sequences, stably. */
#include <warpgauge/algorithms.h>

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "keys",
     .choices = WG_WORDS("keys", "pairs")},
    {.name = "input_type",
     .kind = WG_AXIS_TYPE,
     .defaults = WG_SIGNED_TYPES,
     .choices = WG_WORDS(WG_ARITHMETIC_WORDS)},
    WG_ELEMENTS_AXIS,
    {.name = "entropy", .kind = WG_AXIS_ENTROPY, .defaults = "1.000,0.201"},
    {.name = "lhs_ratio", .kind = WG_AXIS_COUNT, .defaults = "50", .max = 100},
    {.name = "value_type",
     .kind = WG_AXIS_TYPE,
     .defaults = "uint32_t",
     .choices = WG_WORDS("uint8_t", "uint16_t", "uint32_t", "uint64_t", "uint128_t"),
     .only_for = WG_WORDS("pairs")},
    WG_DISTRIBUTION_AXIS,
    {0},
};

static void choose_counts(wg_case *c, wg_merge_args *a)
{
    if (wg_count_of_file(c, "lhs", &a->lhs_count) && wg_count_of_file(c, "rhs", &a->rhs_count)) {
        wg_adopt_count(c, "elements", a->lhs_count + a->rhs_count);
        return;
    }
    const uint64_t count = wg_axis_count(c, "elements");
    const uint64_t percent = wg_axis_count(c, "lhs_ratio");
    a->lhs_count = count / 100 * percent + count % 100 * percent / 100;
    a->rhs_count = count - a->lhs_count;
}

static void setup(wg_case *c, void *args)
{
    wg_merge_args *a = args;
    wg_adopt_file(c, "lhs", "input_type", NULL);
    wg_adopt_file(c, "lhs_values", "value_type", NULL);
    wg_adopt_file(c, "rhs_values", "value_type", NULL);
    a->type = wg_axis_type(c, "input_type");
    a->value_type = wg_axis_type(c, "value_type");
    choose_counts(c, a);
    const uint64_t count = a->lhs_count + a->rhs_count;
    wg_dealt_inputs(c, a->type, &a->lhs, a->lhs_count, &a->rhs, a->rhs_count);
    /* Ascending values let the checker see stability. */
    a->lhs_values =
        wg_input(c, "lhs_values", a->value_type, a->lhs_count, (wg_data){.counting = true});
    a->rhs_values = wg_input(c, "rhs_values", a->value_type, a->rhs_count,
                             (wg_data){.counting = true, .first = a->lhs_count});
    a->result = wg_output(c, "result", a->type, count);
    a->result_values = wg_output(c, "result_values", a->value_type, count);
    wg_set_items(c, count);
    wg_check_second_input(c);
}

static const wg_benchmark benchmark = {
    .algo = "merge",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_merge_native, wg_merge_vendor, NULL},
    .args_bytes = sizeof(wg_merge_args),
    .args_name = "wg_merge_args",
    .setup = setup,
    .check = wg_merge_check,
};

int main(int argc, char **argv)
{
    return wg_main(&benchmark, argc, argv);
}
