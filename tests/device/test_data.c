#include "support/device.h"
#include "support/test.h"

enum { COUNT = 20001 };

static const wg_source source = {.seed = 7, .sequence = 1};

static keys generate(wg_type type, uint64_t count, wg_data data, wg_source from)
{
    void *items = device_output(type, count, 1);
    assert_null(wg_generate(items, type, count, &data, from, device.stream));
    return download(items, type, count);
}

static uint64_t digest_of(keys array)
{
    uint64_t *sum = upload(new_keys(WG_UINT64, 1), 0);
    assert_null(
        wg_digest(upload(array, 0), array.count * wg_type_size(array.type), sum, device.stream));
    return bits_at(download(sum, WG_UINT64, 1), 0);
}

TEST(each_entropy_halves_the_share_of_every_bit)
{
    static const wg_type types[] = {WG_INT8, WG_UINT16, WG_INT32, WG_INT64};
    for (size_t t = 0; t < WG_LENGTH(types); ++t) {
        for (wg_entropy entropy = WG_ENTROPY_1_000; entropy <= WG_ENTROPY_0_201; ++entropy) {
            const keys array = generate(types[t], COUNT, (wg_data){.entropy = entropy}, source);
            const double share = ldexp(1, -(int)entropy);
            for (uint64_t bit = 0; bit < 8 * wg_type_size(types[t]); ++bit) {
                uint64_t set = 0;
                for (uint64_t i = 0; i < COUNT; ++i)
                    set += bits_at(array, i) >> bit & 1;
                assert_near((double)set / COUNT, share, 5 * sqrt(share / COUNT));
            }
        }
    }
    free_all();
}

TEST(zero_entropy_is_one_value_for_all_buffers)
{
    const wg_data data = {.entropy = WG_ENTROPY_0_000};
    const keys first = generate(WG_INT64, 100, data, source);
    const keys second = generate(WG_INT64, 100, data, (wg_source){source.seed, 2});
    for (uint64_t i = 0; i < first.count; ++i)
        assert_int_equal(bits_at(first, i), bits_at(second, 0));
}

TEST(floats_are_finite_and_of_both_signs)
{
    for (wg_type type = WG_FLOAT; type <= WG_DOUBLE; ++type) {
        const keys array = generate(type, COUNT, (wg_data){0}, source);
        uint64_t negative = 0;
        for (uint64_t i = 0; i < COUNT; ++i) {
            assert_true(isfinite(value_at(array, i)));
            negative += value_at(array, i) < 0;
        }
        assert_near((double)negative / COUNT, 0.5, 0.02);
    }
}

TEST(a_range_is_kept_and_reached)
{
    for (wg_type type = WG_INT8; type <= WG_DOUBLE; ++type) {
        const double min = type >= WG_UINT8 && type <= WG_UINT64 ? 3 : -3;
        const wg_data data = {.has_range = true, .min = min, .max = 9};
        const keys array = sorted(generate(type, 5000, data, source));
        const double slack = is_float(type) ? 0.02 : 0;
        assert_near((double)value_at(array, 0), min + slack, slack);
        assert_near((double)value_at(array, array.count - 1), 9 - slack, slack);
    }
    free_all();
}

TEST(items_depend_on_the_source_and_index_only)
{
    const keys many = generate(WG_INT32, COUNT, (wg_data){0}, source);
    assert_same_keys(generate(WG_INT32, 77, (wg_data){0}, source),
                     (keys){WG_INT32, 77, many.bytes});
    assert_int_not_equal(digest_of(generate(WG_INT32, COUNT, (wg_data){0}, (wg_source){8, 1})),
                         digest_of(many));
    assert_int_not_equal(digest_of(generate(WG_INT32, COUNT, (wg_data){0}, (wg_source){7, 2})),
                         digest_of(many));
    assert_same_keys(generate(WG_UINT32, 3, (wg_data){.counting = true, .first = 5}, source),
                     KEYS(WG_UINT32, 5, 6, 7));
}

static void deal(keys items, uint64_t lhs_count, wg_entropy entropy, keys *lhs, keys *rhs)
{
    const wg_deal_args args = {.type = items.type,
                               .items = upload(items, 0),
                               .lhs = device_output(items.type, lhs_count, 0),
                               .lhs_count = lhs_count,
                               .rhs = device_output(items.type, items.count - lhs_count, 0),
                               .rhs_count = items.count - lhs_count,
                               .entropy = entropy,
                               .source = source,
                               .scratch = device_array(WG_UINT8, WG_DEAL_SCRATCH_BYTES, 0)};
    assert_null(wg_deal(&args, device.stream));
    *lhs = download(args.lhs, items.type, args.lhs_count);
    *rhs = download(args.rhs, items.type, args.rhs_count);
}

/* Checks that 0, 1, 2, ... went to the sides in order. Returns how often the side changed. */
static uint64_t changes_of_side(uint64_t count, uint64_t lhs_count, wg_entropy entropy)
{
    keys sides[2];
    deal(generate(WG_UINT32, count, (wg_data){.counting = true}, source), lhs_count, entropy,
         &sides[0], &sides[1]);
    uint64_t taken[2] = {0};
    uint64_t changes = 0;
    for (uint64_t item = 0, side = 0; item < count; ++item) {
        if (taken[side] == sides[side].count || bits_at(sides[side], taken[side]) != item) {
            side = !side;
            ++changes;
        }
        assert_true(taken[side] < sides[side].count);
        assert_int_equal(bits_at(sides[side], taken[side]++), item);
    }
    free_all();
    return changes;
}

TEST(dealing_fills_both_sides_exactly_and_in_order)
{
    seed_random(1);
    for (int round = 0; round < 24; ++round) {
        const uint64_t count = random_below(round < 6 ? 3 : 9000);
        const uint64_t lhs_count =
            round % 4 == 0 ? count * random_below(2) : random_below(count + 1);
        changes_of_side(count, lhs_count, (wg_entropy)(WG_ENTROPY_1_000 + round % 6));
    }
}

TEST(low_entropy_deals_long_runs)
{
    assert_near((double)changes_of_side(COUNT, COUNT / 2, WG_ENTROPY_1_000) / COUNT, 0.5, 0.03);
    assert_near((double)changes_of_side(COUNT, COUNT / 2, WG_ENTROPY_0_201) / COUNT, 1.0 / 32,
                0.01);
}

TEST(a_digest_sees_any_changed_or_swapped_byte)
{
    const keys original =
        KEYS(WG_UINT8, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18);
    for (uint64_t i = 0; i < original.count; ++i) {
        const keys changed = copy_of(original);
        set_bits(changed, i, 0);
        assert_int_not_equal(digest_of(changed), digest_of(original));
    }
    assert_int_not_equal(digest_of(KEYS(WG_UINT64, 1, 2)), digest_of(KEYS(WG_UINT64, 2, 1)));
    free_all();
}

/* A stored seed must give the same data on every back end, and in every release. */
TEST(the_bits_of_a_seed_are_fixed)
{
    uint64_t sum = 0;
    for (wg_type type = WG_INT8; type <= WG_DOUBLE; ++type) {
        sum += digest_of(generate(type, 3001, (wg_data){.entropy = WG_ENTROPY_0_811}, source));
        sum += digest_of(
            generate(type, 3001, (wg_data){.has_range = true, .min = 1, .max = 99}, source));
    }
    keys lhs;
    keys rhs;
    deal(generate(WG_INT16, COUNT, (wg_data){0}, source), COUNT / 3, WG_ENTROPY_1_000, &lhs, &rhs);
    assert_int_equal(sum + digest_of(lhs), UINT64_C(0x530AB4835B61411F));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_entropy_halves_the_share_of_every_bit),
        cmocka_unit_test(zero_entropy_is_one_value_for_all_buffers),
        cmocka_unit_test(floats_are_finite_and_of_both_signs),
        cmocka_unit_test(a_range_is_kept_and_reached),
        cmocka_unit_test(items_depend_on_the_source_and_index_only),
        cmocka_unit_test(dealing_fills_both_sides_exactly_and_in_order),
        cmocka_unit_test(low_entropy_deals_long_runs),
        cmocka_unit_test(a_digest_sees_any_changed_or_swapped_byte),
        cmocka_unit_test(the_bits_of_a_seed_are_fixed),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
