/* Sorts keys, alone or with values or positions, whole or in segments, stably and out of place. The
 * merge subalgos may only compare keys. */
#include <warpgauge/segments.h>

enum {
    KEYS,
    PAIRS,
    SEGMENTED,
    ARGSORT,
    SEGMENTED_PAIRS,
    SEGMENTED_ARGSORT,
    MERGE_KEYS,
    MERGE_PAIRS
};
enum { ASCENDING, DESCENDING };

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "keys",
     .choices = WG_WORDS([KEYS] = "keys", [PAIRS] = "pairs", [SEGMENTED] = "segmented",
                         [ARGSORT] = "argsort", [SEGMENTED_PAIRS] = "segmented_pairs",
                         [SEGMENTED_ARGSORT] = "segmented_argsort", [MERGE_KEYS] = "merge_keys",
                         [MERGE_PAIRS] = "merge_pairs")},
    {.name = "input_type",
     .kind = WG_AXIS_TYPE,
     .defaults = WG_SIGNED_TYPES,
     .choices =
         WG_WORDS(WG_INTEGER_WORDS, "float", "double", "half", "bfloat16", WG_128_BIT_WORDS)},
    WG_ELEMENTS_AXIS,
    {.name = "entropy", .kind = WG_AXIS_ENTROPY, .defaults = "1.000,0.544,0.201"},
    {.name = "order",
     .kind = WG_AXIS_CHOICE,
     .defaults = "ascending",
     .choices = WG_WORDS([ASCENDING] = "ascending", [DESCENDING] = "descending")},
    {.name = "value_type",
     .kind = WG_AXIS_TYPE,
     .defaults = "uint32_t",
     .choices = WG_WORDS("uint8_t", "uint16_t", "uint32_t", "uint64_t", "uint128_t"),
     .only_for =
         WG_WORDS("pairs", "argsort", "segmented_pairs", "segmented_argsort", "merge_pairs")},
    WG_SEGMENTS_AXIS("segmented", "segmented_pairs", "segmented_argsort"),
    WG_DISTRIBUTION_AXIS,
    WG_NANS_AXIS,
    WG_OFFSET_TYPE_AXIS("keys", "pairs", "argsort", "merge_keys", "merge_pairs"),
    {0},
};

/* Given its count. */
static void add_buffers(wg_case *c, wg_sort_args *a, bool is_segmented)
{
    const uint32_t subalgo = wg_axis_choice(c, "subalgo");
    a->argsort = subalgo == ARGSORT || subalgo == SEGMENTED_ARGSORT;
    wg_adopt_file(c, "keys", "input_type", NULL);
    if (!a->argsort)
        wg_adopt_file(c, "values", "value_type", NULL);
    a->type = wg_axis_type(c, "input_type");
    a->value_type = wg_axis_type(c, "value_type");
    a->descending = wg_axis_choice(c, "order") == DESCENDING;
    a->nans_last = wg_axis_choice(c, "nans") == WG_NANS_LAST;
    if (a->argsort && a->value_type != WG_UINT32 && a->value_type != WG_UINT64)
        wg_skip(c, "positions need value_type=uint32_t or uint64_t");
    if (a->argsort && a->value_type == WG_UINT32 && a->count > UINT64_C(1) << 32)
        wg_skip(c, "the positions of more than 2^32 elements need value_type=uint64_t");
    /* The vendors' merge sorts compare keys with `<`, as CUB does in small segments, so NaNs would
     * make their rows fail. For nans=last those rows sort integers. */
    const bool compares = is_segmented || subalgo == MERGE_KEYS || subalgo == MERGE_PAIRS;
    const wg_data keys = {.without_nans = compares && !a->nans_last};
    a->keys = wg_input(c, "keys", a->type, a->count, keys);
    /* Ascending values let the checker see stability. Narrow ones wrap around, and are sorted. */
    const bool wraps = wg_type_size(a->value_type) < sizeof(uint32_t) &&
                       !wg_count_of_file(c, "values", &(uint64_t){0});
    if (!a->argsort)
        a->values = wg_input(c, "values", a->value_type, a->count,
                             (wg_data){.counting = true, .sorted = wraps});
    a->result = wg_output(c, "result", a->type, a->count);
    a->result_values = wg_output(c, "result_values", a->value_type, a->count);
    wg_set_items(c, a->count);
    wg_check_second_input(c);
}

static void setup(wg_case *c, void *args)
{
    wg_sort_args *a = args;
    wg_adopt_file(c, "keys", NULL, "elements");
    wg_adopt_file(c, "values", NULL, "elements");
    a->count = wg_axis_count(c, "elements");
    a->has_wide_offsets = wg_axis_choice(c, "offset_type") == WG_WIDE_OFFSETS;
    add_buffers(c, a, false);
}

static void setup_segmented(wg_case *c, void *args)
{
    wg_segmented_sort_args *a = args;
    a->segments = wg_segments_input(c, "keys", &a->sort.count);
    if (wg_axis_choice(c, "subalgo") == SEGMENTED_PAIRS)
        wg_cut_alike(c, "values", "keys");
    add_buffers(c, &a->sort, true);
    /* The vendors' calls read back how many segments there are of each size. */
    wg_leave_stream_unheld(c);
}

static const wg_benchmark benchmark = {
    .algo = "sort",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_sort_native, wg_sort_vendor, NULL},
    .args_bytes = sizeof(wg_sort_args),
    .args_name = "wg_sort_args",
    .setup = setup,
    .check = wg_sort_check,
};

static const wg_impl_table segmented_impls[] = {wg_segmented_sort_native, wg_segmented_sort_vendor,
                                                NULL};
static const wg_impl_table merge_impls[] = {wg_merge_sort_native, wg_merge_sort_vendor, NULL};

/* `kind` names the arguments and the checker. */
#define SUBALGO(word, entropies, tables, own_setup, kind)                                          \
    {                                                                                              \
        .name = (word), .defaults = WG_WORDS("entropy=" entropies), .benchmark = {                 \
            .impls = (tables),                                                                     \
            .args_bytes = sizeof(wg_##kind##_args),                                                \
            .args_name = "wg_" #kind "_args",                                                      \
            .setup = (own_setup),                                                                  \
            .check = wg_##kind##_check                                                             \
        }                                                                                          \
    }
#define SEGMENTED_SUBALGO(word)                                                                    \
    SUBALGO(word, "1.000", segmented_impls, setup_segmented, segmented_sort)
#define MERGE_SUBALGO(word) SUBALGO(word, "1.000,0.201", merge_impls, setup, sort)

static const wg_subalgo subalgos[] = {
    SEGMENTED_SUBALGO("segmented"),         SEGMENTED_SUBALGO("segmented_pairs"),
    SEGMENTED_SUBALGO("segmented_argsort"), MERGE_SUBALGO("merge_keys"),
    MERGE_SUBALGO("merge_pairs"),           {0},
};

int main(int argc, char **argv)
{
    return wg_main_with_subalgos(&benchmark, subalgos, argc, argv);
}
