#include "support/device.h"
#include "support/test.h"

static const wg_source source = {.seed = 7, .sequence = 1};

static uint64_t length_of(keys offsets, uint64_t segment)
{
    return bits_at(offsets, segment + 1) - bits_at(offsets, segment);
}

/* Asserts what all generators promise: offsets that ascend from 0 to exactly the total. */
static keys cut(wg_cut_args args)
{
    args.source = args.source.seed ? args.source : source;
    if (args.cut == WG_CUT_UNIFORM) {
        uint64_t *count = upload(new_keys(WG_UINT64, 1), 0);
        args.scratch = upload(new_keys(WG_UINT8, WG_CUT_SCRATCH_BYTES), 0);
        assert_null(wg_count_uniform_segments(&args, count, device.stream));
        args.count = bits_at(download(count, WG_UINT64, 1), 0);
    }
    const wg_type type = wg_position_type(args.items);
    args.scratch = upload(new_keys(WG_UINT8, WG_CUT_SCRATCH_BYTES), 0);
    args.offsets = device_output(type, args.count + 1, 1);
    assert_null(wg_cut_segments(&args, device.stream));
    const keys offsets = download(args.offsets, type, args.count + 1);
    assert_int_equal(bits_at(offsets, 0), 0);
    assert_int_equal(bits_at(offsets, args.count), args.items);
    for (uint64_t i = 0; i < args.count; ++i)
        assert_true(bits_at(offsets, i) <= bits_at(offsets, i + 1));
    return offsets;
}

TEST(fixed_segments_are_equal)
{
    assert_same_keys(cut((wg_cut_args){.cut = WG_CUT_FIXED, .max = 3, .items = 9, .count = 3}),
                     KEYS(WG_UINT32, 0, 3, 6, 9));
    assert_same_keys(cut((wg_cut_args){.cut = WG_CUT_FIXED, .max = 3, .items = 7, .count = 3}),
                     KEYS(WG_UINT32, 0, 3, 6, 7));
    free_all();
}

TEST(uniform_sizes_stay_within_their_bounds_for_any_total)
{
    seed_random(1);
    for (int round = 0; round < 24; ++round) {
        const uint64_t scale = round % 4 == 3 ? 1 << 20 : 1;
        const uint64_t min = scale * (1 + random_below(40));
        const uint64_t max = min + (round % 3 ? scale * random_below(100) : 0);
        const keys offsets = cut((wg_cut_args){.cut = WG_CUT_UNIFORM,
                                               .min = min,
                                               .max = max,
                                               .items = scale * random_size(15),
                                               .source = {random_word(), 1}});
        for (uint64_t i = 0; i + 1 < offsets.count; ++i)
            assert_in_range(length_of(offsets, i), i + 2 == offsets.count ? 1 : min, max);
        free_all();
    }
}

TEST(uniform_sizes_are_equally_likely)
{
    const keys offsets =
        cut((wg_cut_args){.cut = WG_CUT_UNIFORM, .min = 3, .max = 10, .items = 130000});
    double counts[11] = {0};
    for (uint64_t i = 0; i + 1 < offsets.count; ++i)
        ++counts[length_of(offsets, i)];
    for (size_t size = 3; size <= 10; ++size)
        assert_near(counts[size], 2500, 5 * sqrt(2500));
    free_all();
}

TEST(power_law_sizes_add_up_for_any_total)
{
    seed_random(2);
    for (int round = 0; round < 24; ++round) {
        const uint64_t items = round % 4 == 3 ? random_word() >> 16 : random_size(16);
        cut((wg_cut_args){.cut = WG_CUT_POWER_LAW,
                          .items = items,
                          .count = round < 4 ? 1 : 1 + random_size(12),
                          .source = {random_word(), 1}});
        free_all();
    }
}

TEST(power_law_sizes_are_log_normal)
{
    enum { COUNT = 20000, MEAN_SIZE = 100000 };
    const keys offsets = cut((wg_cut_args){
        .cut = WG_CUT_POWER_LAW, .items = (uint64_t)COUNT * MEAN_SIZE, .count = COUNT});
    double mean = 0;
    double mean_square = 0;
    for (uint64_t i = 0; i < COUNT; ++i) {
        const double logarithm = log((double)length_of(offsets, i) / MEAN_SIZE);
        mean += logarithm / COUNT;
        mean_square += logarithm * logarithm / COUNT;
    }
    assert_near(mean, -1.2 * 1.2 / 2, 0.04);
    assert_near(sqrt(mean_square - mean * mean), 1.2, 0.03);
    free_all();
}

TEST(the_remainder_of_a_power_law_goes_to_the_first_segments)
{
    /* So few items that every share is floored to nothing. */
    const keys offsets = cut((wg_cut_args){.cut = WG_CUT_POWER_LAW, .items = 7, .count = 5000});
    for (uint64_t i = 0; i < 5000; ++i)
        assert_int_equal(length_of(offsets, i), i < 7);
    free_all();
}

TEST(ragged_rows_vary_by_up_to_half_their_length)
{
    enum { ROWS = 4000, LENGTH = 1000 };
    const keys offsets = cut(
        (wg_cut_args){.cut = WG_CUT_RAGGED, .max = LENGTH, .items = ROWS * LENGTH, .count = ROWS});
    double variance = 0;
    for (uint64_t i = 0; i < ROWS; ++i) {
        assert_in_range(length_of(offsets, i), LENGTH / 2, LENGTH * 3 / 2);
        variance += pow((double)length_of(offsets, i) - LENGTH, 2) / ROWS;
    }
    assert_near(sqrt(variance), LENGTH / sqrt(24), 10);
    free_all();
}

TEST(keys_number_their_segments_and_wrap)
{
    const keys offsets = cut((wg_cut_args){.cut = WG_CUT_POWER_LAW, .items = 9000, .count = 3000});
    for (wg_type type = WG_INT8; type <= WG_UINT64; ++type) {
        const keys expected = new_keys(type, 9000);
        for (uint64_t segment = 0; segment < 3000; ++segment)
            for (uint64_t i = bits_at(offsets, segment); i < bits_at(offsets, segment + 1); ++i)
                set_bits(expected, i, segment);
        void *numbers = device_output(type, 9000, 1);
        assert_null(
            wg_number_segments(numbers, type, 9000, upload(offsets, 1), 3000, device.stream));
        assert_same_keys(download(numbers, type, 9000), expected);
    }
    free_all();
}

static uint64_t total_of(keys offsets)
{
    uint64_t total = 0;
    for (uint64_t i = 0; i < offsets.count; ++i)
        total += bits_at(offsets, i);
    return total;
}

/* Recorded on the emulator. Stored results depend on these. */
TEST(every_back_end_cuts_alike)
{
    assert_int_equal(
        total_of(cut((wg_cut_args){.cut = WG_CUT_UNIFORM, .min = 1, .max = 64, .items = 200000})),
        UINT64_C(0x243DF46E));
    assert_int_equal(total_of(cut((wg_cut_args){
                         .cut = WG_CUT_POWER_LAW, .items = UINT64_C(1) << 40, .count = 5000})),
                     UINT64_C(0x9F13D0E00BD70));
    assert_int_equal(total_of(cut((wg_cut_args){
                         .cut = WG_CUT_RAGGED, .max = 1000, .items = 300000, .count = 300})),
                     UINT64_C(0x2B0ECF9));
    free_all();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_segments_are_equal),
        cmocka_unit_test(uniform_sizes_stay_within_their_bounds_for_any_total),
        cmocka_unit_test(uniform_sizes_are_equally_likely),
        cmocka_unit_test(power_law_sizes_add_up_for_any_total),
        cmocka_unit_test(power_law_sizes_are_log_normal),
        cmocka_unit_test(the_remainder_of_a_power_law_goes_to_the_first_segments),
        cmocka_unit_test(ragged_rows_vary_by_up_to_half_their_length),
        cmocka_unit_test(keys_number_their_segments_and_wrap),
        cmocka_unit_test(every_back_end_cuts_alike),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
