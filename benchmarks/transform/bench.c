/* A fill, and BabelStream's kernels. */
#include <warpgauge/algorithms.h>

static const wg_axis axes[] = {
    {.name = "subalgo",
     .kind = WG_AXIS_CHOICE,
     .defaults = "triad",
     .choices = WG_WORDS([WG_TRANSFORM_FILL] = "fill", [WG_TRANSFORM_COPY] = "copy",
                         [WG_TRANSFORM_MUL] = "mul", [WG_TRANSFORM_ADD] = "add",
                         [WG_TRANSFORM_TRIAD] = "triad", [WG_TRANSFORM_NSTREAM] = "nstream")},
    {.name = "input_type",
     .kind = WG_AXIS_TYPE,
     .defaults = WG_SIGNED_TYPES,
     .choices = WG_WORDS(WG_ARITHMETIC_WORDS)},
    WG_ELEMENTS_AXIS,
    {WG_DISTRIBUTION, .only_for = WG_WORDS("copy", "mul", "add", "triad", "nstream")},
    {0},
};

/* STREAM's scalar. An integer's narrower members have the same value. */
static wg_scalar three(wg_type type)
{
    wg_scalar scalar = {3};
    if (type == WG_FLOAT)
        scalar.f32 = 3;
    else if (type == WG_DOUBLE)
        scalar.f64 = 3;
    return scalar;
}

static void setup(wg_case *c, void *args)
{
    static const char *const names[] = {"a", "b", "c"};
    wg_transform_args *a = args;
    const void **inputs[] = {&a->a, &a->b, &a->c};
    a->mode = (wg_transform_mode)wg_axis_choice(c, "subalgo");
    const uint32_t input_count = wg_transform_inputs(a->mode);
    for (uint32_t i = 0; i < input_count; ++i)
        wg_adopt_file(c, names[i], "input_type", "elements");
    a->type = wg_axis_type(c, "input_type");
    a->count = wg_axis_count(c, "elements");
    a->scalar = three(a->type);
    /* Full-range floats would overflow. */
    const wg_data data = {
        .has_range = a->type == WG_FLOAT || a->type == WG_DOUBLE, .min = -1, .max = 1};
    for (uint32_t i = 0; i < input_count; ++i)
        *inputs[i] = wg_input(c, names[i], a->type, a->count, data);
    a->result = wg_output(c, "result", a->type, a->count);
    wg_set_items(c, a->count);
    wg_check_second_input(c);
}

static const wg_benchmark benchmark = {
    .algo = "transform",
    .axes = axes,
    .impls = (const wg_impl_table[]){wg_transform_native, wg_transform_vendor, NULL},
    .args_bytes = sizeof(wg_transform_args),
    .args_name = "wg_transform_args",
    .setup = setup,
    .check = wg_transform_check,
};

int main(int argc, char **argv)
{
    return wg_main(&benchmark, argc, argv);
}
