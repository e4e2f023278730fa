/* Looks up many needles in one sorted haystack. */
#include <warpgauge/algorithms.h>

enum { UNSORTED, SORTED };

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "lower_bound",
     .choices = WG_WORDS([WG_LOWER_BOUND] = "lower_bound", [WG_UPPER_BOUND] = "upper_bound",
                         [WG_BINARY_SEARCH] = "binary_search")},
    {.name = "input_type",
     .kind = WG_AXIS_TYPE,
     .defaults = WG_SIGNED_INTEGERS,
     .choices = WG_WORDS(WG_ARITHMETIC_WORDS)},
    WG_ELEMENTS_AXIS,
    {.name = "needles_ratio", .kind = WG_AXIS_COUNT, .defaults = "1,25,50"},
    {.name = "entropy", .kind = WG_AXIS_ENTROPY, .defaults = "1.000"},
    /* After entropy, so that a human name tells 25 needles from a ratio of 25. */
    {.name = "needles", .kind = WG_AXIS_SIZE, .min = 1, .instead_of = "needles_ratio"},
    WG_DISTRIBUTION_AXIS,
    {.name = "needle_order",
     .kind = WG_AXIS_QUIET_CHOICE,
     .defaults = "unsorted",
     .choices = WG_WORDS([UNSORTED] = "unsorted", [SORTED] = "sorted")},
    WG_OFFSET_TYPE_AXIS("lower_bound", "upper_bound"),
    {0},
};

static void setup(wg_case *c, void *args)
{
    wg_search_args *a = args;
    wg_adopt_file(c, "haystack", "input_type", "elements");
    wg_adopt_file(c, "needles", "input_type", NULL);
    a->mode = (wg_search_mode)wg_axis_choice(c, "subalgo");
    a->type = wg_axis_type(c, "input_type");
    a->count = wg_axis_count(c, "elements");
    a->has_wide_offsets = wg_axis_choice(c, "offset_type") == WG_WIDE_OFFSETS;
    wg_data needles = {0};
    if (!wg_count_of_file(c, "needles", &a->needle_count)) {
        a->needle_count = wg_axis_count(c, "needles");
        if (a->needle_count == 0)
            a->needle_count = wg_multiply(c, wg_axis_count(c, "needles_ratio"), a->count / 100);
        needles.sorted = wg_axis_choice(c, "needle_order") == SORTED;
    }
    if (a->needle_count == 0)
        wg_skip(
            c,
            "there are no needles: that takes 100 elements and a ratio of 1, or the axis needles");
    a->haystack = wg_input(c, "haystack", a->type, a->count, (wg_data){.sorted = true});
    a->needles = wg_input(c, "needles", a->type, a->needle_count, needles);
    a->result = wg_output(c, "result", wg_search_result_type(a), a->needle_count);
    wg_set_items(c, a->needle_count);
    wg_check_second_input(c);
    /* No search has to read the whole haystack. */
    wg_set_bytes(c, a->needle_count *
                        (wg_type_size(a->type) + wg_type_size(wg_search_result_type(a))));
}

static const wg_benchmark benchmark = {
    .algo = "vectorized_search",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_search_native, wg_search_vendor, NULL},
    .args_bytes = sizeof(wg_search_args),
    .args_name = "wg_search_args",
    .setup = setup,
    .check = wg_search_check,
};

int main(int argc, char **argv)
{
    return wg_main(&benchmark, argc, argv);
}
