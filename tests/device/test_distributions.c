#include "support/device.h"
#include "support/test.h"

enum { COUNT = 20001 };

static keys draw_from(wg_distribution distribution, wg_type type, wg_data data, uint64_t sequence)
{
    void *items = device_output(type, COUNT, 1);
    const wg_source source = {.seed = 7, .sequence = sequence};
    assert_null(wg_generate_from(distribution, items, type, COUNT, &data, source, device.stream));
    return download(items, type, COUNT);
}

static keys draw(wg_distribution distribution, wg_type type)
{
    return draw_from(distribution, type, (wg_data){0}, 1);
}

/* Infinities and NaNs alike give INFINITY. */
static double decode(wg_type type, uint64_t bits)
{
    const int fraction_bits = type == WG_HALF ? 10 : 7;
    const int bias = type == WG_HALF ? 15 : 127;
    const int exponent = (int)(bits & 0x7FFF) >> fraction_bits;
    const double fraction = ldexp((double)(bits % (1U << fraction_bits)), -fraction_bits);
    const double size =
        exponent == 0 ? ldexp(fraction, 1 - bias) : ldexp(1 + fraction, exponent - bias);
    return exponent == 2 * bias + 1 ? INFINITY : bits >> 15 ? -size : size;
}

/* Kolmogorov and Smirnov's test, which a true sample fails once in a million. */
static void assert_normal(keys array, double mean, double deviation, double step)
{
    const keys ascending = sorted(array);
    for (uint64_t i = 0; i < COUNT; ++i) {
        const double z = ((double)value_at(ascending, i) + step / 2 - mean) / deviation;
        assert_near(erfc(-z / sqrt(2)) / 2, (double)i / COUNT,
                    2.7 / sqrt(COUNT) + step / deviation / 5);
    }
}

TEST(normal_floats_are_standard)
{
    assert_normal(draw(WG_NORMAL, WG_FLOAT), 0, 1, 0);
    const keys array = draw(WG_NORMAL, WG_DOUBLE);
    assert_normal(array, 0, 1, 0);
    double fourth_moment = 0;
    for (uint64_t i = 0; i < COUNT; ++i)
        fourth_moment += pow((double)value_at(array, i), 4) / COUNT;
    assert_near(fourth_moment, 3, 0.3);
    free_all();
}

TEST(normal_integers_and_ranges_have_a_sixteenth_of_their_span_as_deviation)
{
    for (wg_type type = WG_INT8; type <= WG_UINT64; ++type) {
        const double span = ldexp(1, 8 * (int)wg_type_size(type));
        const keys array = draw(WG_NORMAL, type);
        assert_normal(array, type <= WG_INT64 ? 0 : span / 2, span / 16, 1);
        double odd = 0;
        for (uint64_t i = 0; i < COUNT; ++i)
            odd += (double)(bits_at(array, i) & 1);
        assert_near(odd / COUNT, 0.5, 0.02);
    }
    const wg_data range = {.has_range = true, .min = -1, .max = 3};
    assert_normal(draw_from(WG_NORMAL, WG_FLOAT, range, 1), 1, 0.25, 0);
    free_all();
}

typedef struct tally {
    uint64_t bits;
    double count;
} tally;

static int most_frequent_first(const void *a, const void *b)
{
    return (int)(((const tally *)b)->count - ((const tally *)a)->count);
}

static const tally *tally_of(keys array)
{
    const keys ascending = sorted(array);
    tally *tallies = (tally *)new_keys(WG_UINT8, COUNT * sizeof(tally)).bytes;
    for (uint64_t i = 0, last = 0; i < COUNT; ++i) {
        last += i > 0 && bits_at(ascending, i) != tallies[last].bits;
        tallies[last] = (tally){bits_at(ascending, i), tallies[last].count + 1};
    }
    qsort(tallies, COUNT, sizeof(tally), most_frequent_first);
    return tallies;
}

TEST(zipf_frequencies_fall_with_their_rank_alike_in_all_inputs)
{
    const double harmonic = log(0x1p20) + 0.5772;
    const tally *first = tally_of(draw(WG_ZIPF, WG_INT64));
    const tally *second = tally_of(draw_from(WG_ZIPF, WG_INT64, (wg_data){0}, 2));
    for (int rank = 1; rank <= 20; ++rank) {
        const double expected = COUNT / harmonic / rank;
        assert_near(first[rank - 1].count, expected, 4 * sqrt(expected));
    }
    for (size_t i = 0; i < 3; ++i)
        assert_int_equal(first[i].bits, second[i].bits);
    free_all();
}

TEST(zero_entropy_is_one_value_in_every_distribution)
{
    for (wg_distribution distribution = WG_NORMAL; distribution <= WG_ZIPF; ++distribution) {
        const wg_data data = {.entropy = WG_ENTROPY_0_000};
        assert_near(tally_of(draw_from(distribution, WG_FLOAT, data, 1))->count, COUNT, 0);
    }
    free_all();
}

TEST(halves_are_the_nearest_to_the_doubles_of_the_same_seed)
{
    const wg_data subnormal = {.has_range = true, .min = -1e-4, .max = 1e-4};
    const wg_data data[] = {{0}, subnormal};
    for (size_t d = 0; d < WG_LENGTH(data); ++d) {
        const keys exact = draw_from(WG_NORMAL, WG_DOUBLE, data[d], 1);
        for (wg_type type = WG_HALF; type <= WG_BFLOAT16; ++type) {
            const keys rounded = draw_from(WG_NORMAL, type, data[d], 1);
            for (uint64_t i = 0; i < COUNT; ++i) {
                const uint64_t bits = bits_at(rounded, i);
                const double value = (double)value_at(exact, i);
                const double error = fabs(decode(type, bits) - value);
                assert_true(error <= fabs(decode(type, bits + 1) - value));
                assert_true(error <= fabs(decode(type, (bits - 1) & 0xFFFF) - value));
            }
        }
    }
    free_all();
}

TEST(uniform_halves_are_finite_and_recode_in_order)
{
    for (wg_type type = WG_HALF; type <= WG_BFLOAT16; ++type) {
        const keys array = draw(WG_UNIFORM, type);
        void *items = upload(array, 1);
        assert_null(wg_recode_halves(items, items, COUNT, device.stream));
        const keys ascending = gather(array, sorted_order(download(items, WG_INT16, COUNT), false));
        for (uint64_t i = 1; i < COUNT; ++i)
            assert_true(decode(type, bits_at(ascending, i - 1)) <=
                        decode(type, bits_at(ascending, i)));
        assert_true(decode(type, bits_at(ascending, 0)) < -60000);
        assert_true(isfinite(decode(type, bits_at(ascending, COUNT - 1))));
        assert_null(wg_recode_halves(items, items, COUNT, device.stream));
        assert_same_keys(download(items, type, COUNT), array);
    }
    free_all();
}

static uint64_t hash_of(keys array)
{
    uint64_t hash = 0;
    for (uint64_t i = 0; i < array.count; ++i)
        hash = hash * 1000003 + bits_at(array, i);
    return hash;
}

/* Recorded on the emulator. A fused or reordered operation changes the first. */
TEST(every_back_end_draws_the_same_bits)
{
    assert_int_equal(hash_of(draw(WG_NORMAL, WG_DOUBLE)), UINT64_C(0x12E690A1A94B5DBC));
    assert_int_equal(hash_of(draw(WG_NORMAL, WG_INT64)), UINT64_C(0xADFF7CA7C152C378));
    assert_int_equal(hash_of(draw(WG_NORMAL, WG_BFLOAT16)), UINT64_C(0xCBE5FF23DB67481D));
    assert_int_equal(hash_of(draw(WG_ZIPF, WG_FLOAT)), UINT64_C(0x56294F3230EE56E2));
    free_all();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normal_floats_are_standard),
        cmocka_unit_test(normal_integers_and_ranges_have_a_sixteenth_of_their_span_as_deviation),
        cmocka_unit_test(zipf_frequencies_fall_with_their_rank_alike_in_all_inputs),
        cmocka_unit_test(zero_entropy_is_one_value_in_every_distribution),
        cmocka_unit_test(halves_are_the_nearest_to_the_doubles_of_the_same_seed),
        cmocka_unit_test(uniform_halves_are_finite_and_recode_in_order),
        cmocka_unit_test(every_back_end_draws_the_same_bits),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
