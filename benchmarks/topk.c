/* Selects the k largest or smallest keys, in any order. */
#include <inttypes.h>

#include <warpgauge/algorithms.h>

enum { KEYS, PAIRS };
enum { LARGEST, SMALLEST };

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "keys",
     .choices = WG_WORDS([KEYS] = "keys", [PAIRS] = "pairs")},
    {.name = "input_type", .kind = WG_AXIS_TYPE, .defaults = WG_SIGNED_TYPES},
    WG_ELEMENTS_AXIS,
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
    {0},
};

static void setup(wg_case *c, void *args)
{
    wg_topk_args *a = args;
    a->type = wg_axis_type(c, "input_type");
    a->smallest = wg_axis_choice(c, "order") == SMALLEST;
    a->with_indices = wg_axis_choice(c, "subalgo") == PAIRS;
    a->count = wg_axis_count(c, "elements");
    a->k = wg_axis_count(c, "k");
    if (a->k > a->count)
        wg_skip(c, "k = %" PRIu64 " is above the %" PRIu64 " elements", a->k, a->count);
    a->keys = wg_input(c, "keys", a->type, a->count, (wg_data){0});
    a->result = wg_output(c, "result", a->type, a->k);
    if (a->with_indices)
        a->result_indices = wg_output(c, "result_indices", wg_position_type(a->count), a->k);
    wg_set_items(c, a->count);
}

static const wg_benchmark benchmark = {
    .algo = "topk",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_topk_native, wg_topk_vendor, NULL},
    .args_bytes = sizeof(wg_topk_args),
    .setup = setup,
    .check = wg_topk_check,
};

int main(int argc, char **argv)
{
    return wg_main(&benchmark, argc, argv);
}
