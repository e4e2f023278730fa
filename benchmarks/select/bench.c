/* Keeps the keys that are below a limit, are flagged, or start a run. */
#include <warpgauge/segments.h>

#include "inputs.h"

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "if",
     .choices =
         WG_WORDS([WG_SELECT_LESS] = "if", [WG_SELECT_FLAGGED] = "flagged",
                  [WG_SELECT_UNIQUE] = "unique", [WG_SELECT_UNIQUE_BY_KEY] = "unique_by_key")},
    {.name = "input_type",
     .kind = WG_AXIS_TYPE,
     .defaults = WG_SIGNED_TYPES,
     .choices = WG_WORDS(WG_ARITHMETIC_WORDS)},
    WG_ELEMENTS_AXIS,
    {.name = "entropy", .kind = WG_AXIS_ENTROPY, .defaults = "1.000", .only_for = WG_WORDS("if")},
    {.name = "selected_ratio",
     .kind = WG_AXIS_COUNT,
     .defaults = "0,50,100",
     .max = 100,
     .only_for = WG_WORDS("if", "flagged")},
    {.name = "value_type",
     .kind = WG_AXIS_TYPE,
     .defaults = "uint32_t",
     .choices = WG_WORDS("uint8_t", "uint16_t", "uint32_t", "uint64_t", "uint128_t"),
     .only_for = WG_WORDS("unique_by_key")},
    WG_RUNS_AXIS("unique", "unique_by_key"),
    {WG_DISTRIBUTION, .only_for = WG_WORDS("if", "flagged")},
    WG_OFFSET_TYPE_AXIS("unique_by_key"),
    {0},
};

static bool has_file(const wg_case *c, const char *input)
{
    return wg_count_of_file(c, input, &(uint64_t){0});
}

static const uint8_t *flags_input(wg_case *c, uint64_t count)
{
    /* The bits of a file are taken as they are, so int8 will do too. */
    if (has_file(c, "flags"))
        return wg_input(c, "flags", WG_UINT8, count, (wg_data){.counting = true});
    const wg_data draws = {.entropy = WG_ENTROPY_1_000, .has_range = true, .min = 0, .max = 99};
    uint8_t *flags = (uint8_t *)wg_input(c, "flags", WG_UINT8, count, draws);
    wg_flag_share(c, flags, count, wg_axis_count(c, "selected_ratio"));
    return flags;
}

static void add_inputs(wg_case *c, wg_select_args *a)
{
    if (a->mode >= WG_SELECT_UNIQUE && !has_file(c, "keys")) {
        a->keys = wg_key_segments_input(c, a->type, a->mode == WG_SELECT_UNIQUE ? "keys" : "values",
                                        &a->count);
    } else {
        a->count = wg_axis_count(c, "elements");
        a->keys = wg_input(c, "keys", a->type, a->count, (wg_data){0});
    }
    if (a->mode == WG_SELECT_LESS)
        wg_set_limit_for_share(c, a, wg_axis_count(c, "selected_ratio"));
    else if (a->mode == WG_SELECT_FLAGGED)
        a->flags = flags_input(c, a->count);
    a->values = wg_input(c, "values", a->value_type, a->count, (wg_data){.counting = true});
}

static void setup(wg_case *c, void *args)
{
    wg_select_args *a = args;
    wg_adopt_file(c, "keys", "input_type", "elements");
    wg_adopt_file(c, "flags", NULL, "elements");
    wg_adopt_file(c, "values", "value_type", "elements");
    a->mode = (wg_select_mode)wg_axis_choice(c, "subalgo");
    a->type = wg_axis_type(c, "input_type");
    a->value_type = wg_axis_type(c, "value_type");
    a->has_wide_offsets = wg_axis_choice(c, "offset_type") == WG_WIDE_OFFSETS;
    add_inputs(c, a);
    const uint64_t selected = wg_count_selected(c, a);
    a->result = wg_output(c, "result", a->type, selected);
    a->result_values = wg_output(c, "result_values", a->value_type, selected);
    a->result_count = wg_output(c, "result_count", WG_UINT64, 1);
    wg_set_items(c, a->count);
    wg_check_second_input(c);
}

static const wg_benchmark benchmark = {
    .algo = "select",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_select_native, wg_select_vendor, NULL},
    .args_bytes = sizeof(wg_select_args),
    .args_name = "wg_select_args",
    .setup = setup,
    .check = wg_select_check,
};

int main(int argc, char **argv)
{
    return wg_main(&benchmark, argc, argv);
}
