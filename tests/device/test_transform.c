#include "support/runs.h"
#include "support/test.h"
#include "transform/policy.h"

/* Each mode's factors of a, b and c; S stands for the scalar. */
enum { S = 2 };
static const int factors[][3] = {{0, 0, 0}, {1, 0, 0}, {S, 0, 0}, {1, 1, 0}, {1, S, 0}, {1, 1, S}};

static keys reference(wg_transform_mode mode, const keys inputs[3], keys scalar)
{
    const keys result = new_keys(scalar.type, inputs[0].count);
    for (uint64_t i = 0; i < result.count; ++i) {
        wg_uint128 bits = mode == WG_TRANSFORM_FILL ? wide_bits_at(scalar, 0) : 0;
        long double value = mode == WG_TRANSFORM_FILL ? value_at(scalar, 0) : 0;
        for (size_t k = 0; k < 3; ++k) {
            const int factor = factors[mode][k];
            bits += (factor == S ? wide_bits_at(scalar, 0) : (wg_uint128)factor) *
                    wide_bits_at(inputs[k], i);
            value += (factor == S ? value_at(scalar, 0) : factor) * value_at(inputs[k], i);
        }
        if (is_float(result.type))
            set_value(result, i, (double)value);
        else
            set_bits(result, i, bits);
    }
    return result;
}

static void assert_transforms(wg_impl_table table, uint32_t round,
                              const wg_transform_policy *policy)
{
    const wg_transform_mode mode = (wg_transform_mode)(round % 6);
    const wg_type type = arithmetic_type(round / 6);
    const uint64_t count = random_below(3) ? random_size(13) : random_below(80);
    const keys inputs[3] = {exact_summands(type, count), exact_summands(type, count),
                            exact_summands(type, count)};
    const keys scalar = exact_summands(type, 1);
    const uint64_t shift = random_shift();
    const bool are_alike = round / (6 * ARITHMETIC_TYPES) % 2 == 0;
    const void *on_device[3] = {NULL};
    for (uint32_t k = 0; k < wg_transform_inputs(mode); ++k)
        on_device[k] = upload(inputs[k], are_alike ? shift : random_below(17));
    wg_transform_args args = {.mode = mode,
                              .type = type,
                              .a = on_device[0],
                              .b = on_device[1],
                              .c = on_device[2],
                              .count = count,
                              .result = device_output(type, count, shift)};
    set_scalar(&args.scalar, &args.scalar_high, scalar);
    const wg_impl impl = row_of(table(), type, policy);
    run_impl(&impl, &args);
    const keys expected = reference(mode, inputs, scalar);
    assert_same_keys(download(args.result, type, count), expected);
    assert_string_equal(verdict_of(wg_transform_check, &args), "");
    if (count > 0) {
        add_item(expected, random_below(count), KEYS(type, 1), 0);
        upload_to(args.result, expected);
        assert_contains(verdict_of(wg_transform_check, &args), "is not what the formula gives");
    }
    free_all();
}

TEST(every_mode_and_type_at_any_alignment_and_the_checker_sees_a_change)
{
    forget_paths();
    const round_range rounds = share_of_rounds(4 * 6 * ARITHMETIC_TYPES);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        seed_random(round);
        const wg_transform_policy policy = {.threads = 64 * random_from(1, 3)};
        assert_transforms(wg_transform_native, round, random_below(4) ? &policy : NULL);
    }
    ASSERT_PATHS_RAN("transform/aligned", "transform/shifted");
}

TEST(the_vendor_transforms_alike)
{
    seed_random(1);
    for (uint32_t round = 0; round < 6 * ARITHMETIC_TYPES; ++round)
        assert_transforms(wg_transform_vendor, round, NULL);
}

TEST(the_runtime_copies_any_type_and_fills_bytes)
{
    seed_random(3);
    for (uint32_t number = 0; number < ARITHMETIC_TYPES; ++number) {
        const wg_type type = arithmetic_type(number);
        const keys items = random_keys(type, 100, SHAPE_UNIFORM);
        const wg_impl *impl = wg_find_impl(wg_transform_vendor(), "vendor_memcpy", type);
        wg_transform_args args = {.mode = WG_TRANSFORM_COPY,
                                  .type = type,
                                  .a = upload(items, 1),
                                  .count = items.count,
                                  .scalar = {7},
                                  .result = device_output(type, items.count, 0)};
        run_impl(impl, &args);
        assert_same_keys(download(args.result, type, items.count), items);
        args.mode = WG_TRANSFORM_FILL;
        if (wg_type_size(type) == 1) {
            run_impl(impl, &args);
            assert_string_equal(verdict_of(wg_transform_check, &args), "");
        } else {
            assert_contains(impl->launch(&(wg_call){.args = &args}), "fills 8-bit items");
        }
        free_all();
    }
}

TEST(a_copy_keeps_the_bits_of_nans_and_zeros)
{
    seed_random(2);
    const keys items = random_keys(WG_FLOAT, 999, SHAPE_UNIFORM);
    plant_nans_and_zeros(items, 2);
    const wg_transform_args args = {.mode = WG_TRANSFORM_COPY,
                                    .type = WG_FLOAT,
                                    .a = upload(items, 1),
                                    .count = items.count,
                                    .result = device_output(WG_FLOAT, items.count, 0)};
    run_impl(wg_find_impl(wg_transform_native(), "native", WG_FLOAT), &args);
    assert_same_keys(download(args.result, WG_FLOAT, items.count), items);
    assert_string_equal(verdict_of(wg_transform_check, &args), "");
    free_all();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_and_type_at_any_alignment_and_the_checker_sees_a_change),
        cmocka_unit_test(the_vendor_transforms_alike),
        cmocka_unit_test(the_runtime_copies_any_type_and_fills_bytes),
        cmocka_unit_test(a_copy_keeps_the_bits_of_nans_and_zeros),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
