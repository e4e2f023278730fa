/* Selects the k largest or smallest keys, of one array or of each row of a batch. */
#include <inttypes.h>

#include <warpgauge/segments.h>

enum { KEYS, PAIRS, BATCHED };
enum { LARGEST, SMALLEST };
enum { UNSORTED, SORTED };

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "keys",
     .choices = WG_WORDS([KEYS] = "keys", [PAIRS] = "pairs", [BATCHED] = "batched")},
    {.name = "input_type",
     .kind = WG_AXIS_TYPE,
     .defaults = WG_SIGNED_TYPES,
     .choices = WG_WORDS(WG_ARITHMETIC_WORDS, "half", "bfloat16")},
    {.name = "elements", WG_ELEMENTS, .only_for = WG_WORDS("keys", "pairs")},
    {.name = "rows",
     .kind = WG_AXIS_COUNT,
     .defaults = "1,16,256",
     .emulated_defaults = "1,4",
     .only_for = WG_WORDS("batched"),
     .min = 1},
    {.name = "row_length",
     .kind = WG_AXIS_SIZE,
     .defaults = "2^15,2^17,2^18",
     .emulated_defaults = "2^12,2^14",
     .only_for = WG_WORDS("batched"),
     .min = 1},
    WG_LAYOUT_AXIS("batched"),
    {.name = "k",
     .kind = WG_AXIS_COUNT,
     .defaults = "128,32768",
     .emulated_defaults = "128,1024",
     .min = 1},
    {.name = "entropy", .kind = WG_AXIS_ENTROPY, .defaults = "1.000,0.201"},
    {.name = "order",
     .kind = WG_AXIS_CHOICE,
     .defaults = "largest",
     .choices = WG_WORDS([LARGEST] = "largest", [SMALLEST] = "smallest")},
    WG_DISTRIBUTION_AXIS,
    {.name = "sorted",
     .kind = WG_AXIS_QUIET_CHOICE,
     .defaults = "no",
     .choices = WG_WORDS([UNSORTED] = "no", [SORTED] = "yes")},
    WG_NANS_AXIS,
    WG_OFFSET_TYPE_AXIS("keys", "pairs"),
    {0},
};

static void setup(wg_case *c, void *args)
{
    wg_topk_args *a = args;
    wg_adopt_file(c, "keys", "input_type", "elements");
    a->type = wg_axis_type(c, "input_type");
    a->smallest = wg_axis_choice(c, "order") == SMALLEST;
    a->sorted = wg_axis_choice(c, "sorted") == SORTED;
    a->nans_last = wg_axis_choice(c, "nans") == WG_NANS_LAST;
    a->with_indices = wg_axis_choice(c, "subalgo") == PAIRS;
    a->has_wide_offsets = wg_axis_choice(c, "offset_type") == WG_WIDE_OFFSETS;
    a->count = wg_axis_count(c, "elements");
    a->k = wg_axis_count(c, "k");
    if (a->k > a->count)
        wg_skip(c, "k = %" PRIu64 " is above the %" PRIu64 " elements", a->k, a->count);
    a->keys = wg_input(c, "keys", a->type, a->count, (wg_data){0});
    a->result = wg_output(c, "result", a->type, a->k);
    if (a->with_indices)
        a->result_indices = wg_output(c, "result_indices", wg_position_type(a->count), a->k);
    wg_set_items(c, a->count);
    wg_check_second_input(c);
}

/* Callers know this from their tensor's shape. It is 0 while the case is being planned. */
static uint64_t longest_row(wg_case *c, wg_segments rows, uint64_t count)
{
    enum { CHUNK = 4096 };
    union {
        uint32_t narrow[CHUNK + 1];
        uint64_t wide[CHUNK + 1];
    } offsets;
    const uint64_t size = wg_type_size(wg_position_type(count));
    uint64_t longest = 0;
    for (uint64_t first = 0; rows.offsets && first < rows.count; first += CHUNK) {
        const uint64_t taken = rows.count - first < CHUNK ? rows.count - first : CHUNK;
        if (!wg_copy(c, &offsets, (const char *)rows.offsets + first * size, (taken + 1) * size))
            return 0;
        for (uint64_t i = 0; i < taken; ++i) {
            const uint64_t length = size == 4 ? offsets.narrow[i + 1] - offsets.narrow[i]
                                              : offsets.wide[i + 1] - offsets.wide[i];
            longest = length > longest ? length : longest;
        }
    }
    return longest;
}

static void setup_batched(wg_case *c, void *args)
{
    wg_batched_topk_args *a = args;
    wg_adopt_file(c, "keys", "input_type", NULL);
    a->type = wg_axis_type(c, "input_type");
    a->smallest = wg_axis_choice(c, "order") == SMALLEST;
    a->sorted = wg_axis_choice(c, "sorted") == SORTED;
    a->nans_last = wg_axis_choice(c, "nans") == WG_NANS_LAST;
    a->k = wg_axis_count(c, "k");
    a->rows = wg_rows_input(c, "keys", &a->count);
    a->max_row_length = longest_row(c, a->rows, a->count);
    a->keys = wg_input(c, "keys", a->type, a->count, (wg_data){0});
    a->result = wg_batch_output(c, "result", a->type, a->rows.count, a->k);
    a->result_indices = wg_batch_output(c, "result_indices", WG_UINT32, a->rows.count, a->k);
    wg_set_items(c, a->count);
    wg_check_second_input(c);
}

static const wg_benchmark benchmark = {
    .algo = "topk",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_topk_native, wg_topk_vendor, NULL},
    .args_bytes = sizeof(wg_topk_args),
    .args_name = "wg_topk_args",
    .setup = setup,
    .check = wg_topk_check,
};

static const wg_subalgo subalgos[] = {
    {.name = "batched",
     .defaults = WG_WORDS("input_type=float,half,bfloat16", "k=1,50,2048", "entropy=1.000",
                          "distribution=normal"),
     .benchmark = {.impls = (const wg_impl_table[]){wg_batched_topk_native, wg_batched_topk_vendor,
                                                    NULL},
                   .args_bytes = sizeof(wg_batched_topk_args),
                   .args_name = "wg_batched_topk_args",
                   .setup = setup_batched,
                   .check = wg_batched_topk_check}},
    {0},
};

int main(int argc, char **argv)
{
    return wg_main_with_subalgos(&benchmark, subalgos, argc, argv);
}
