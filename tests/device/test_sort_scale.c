/* The native sort against the vendor's, at sizes that only a GPU can take. */
#include "support/device.h"
#include "support/test.h"

static const wg_type value_types[] = {WG_NO_TYPE, WG_UINT32, WG_UINT64};

static uint64_t digest_of(const void *memory, uint64_t bytes)
{
    uint64_t *digest = device_zeros(sizeof *digest);
    assert_null(wg_digest(memory, bytes, digest, device.stream));
    return bits_at(download(digest, WG_UINT64, 1), 0);
}

typedef struct digests {
    uint64_t of_keys;
    uint64_t of_values;
} digests;

static digests sort_with(const wg_impl *table, const wg_sort_args *args)
{
    const uint64_t key_bytes = args->count * wg_type_size(args->type);
    const uint64_t value_bytes = args->count * wg_type_size(args->value_type);
    assert_null(backend->fill(args->result, 0xA5, key_bytes));
    assert_null(backend->fill(args->result_values, 0xA5, value_bytes));
    const wg_impl impl = row_of(table, args->type, NULL);
    run_impl(&impl, args);
    return (digests){digest_of(args->result, key_bytes),
                     digest_of(args->result_values, value_bytes)};
}

static wg_sort_args random_sort(wg_type type, wg_type value_type, uint64_t count, wg_data data)
{
    return (wg_sort_args){
        .type = type,
        .value_type = value_type,
        .descending = random_below(2),
        .keys = generated(type, count, data),
        .values = value_type ? generated(value_type, count, (wg_data){.counting = true}) : NULL,
        .count = count,
        .result = device_array(type, count, 0),
        .result_values = device_array(value_type, count, 0)};
}

static void assert_same_as_vendor(const wg_sort_args *args)
{
    const digests ours = sort_with(wg_sort_native(), args);
    const digests theirs = sort_with(wg_sort_vendor(), args);
    require(ours.of_keys == theirs.of_keys && ours.of_values == theirs.of_values,
            "%" PRIu64 " keys of %s differ from the vendor's", args->count,
            wg_type_name(args->type));
}

TEST(results_are_the_vendors_bit_for_bit)
{
    require_gpu();
    seed_random(1);
    for (uint32_t round = 0; round < 600; ++round) {
        const wg_type type = (wg_type)(WG_INT8 + round % 10);
        const wg_data shapes[] = {
            {.entropy = (wg_entropy)random_from(WG_ENTROPY_1_000, WG_ENTROPY_0_000)},
            {.entropy = (wg_entropy)random_from(WG_ENTROPY_1_000, WG_ENTROPY_0_201),
             .has_range = true,
             .min = 0,
             .max = 100},
            {.counting = true}};
        wg_sort_args args = random_sort(type, value_types[round / 10 % 3], 1 + random_size(25),
                                        shapes[random_below(2) ? 0 : random_from(1, 2)]);
        assert_same_as_vendor(&args);
        /* Once more, presorted or reversed. */
        args.keys = args.result;
        args.result = device_array(type, args.count, 0);
        args.descending = random_below(2);
        assert_same_as_vendor(&args);
        free_all();
    }
}

TEST(the_largest_buckets_and_counts_beyond_them_sort)
{
    require_gpu();
    seed_random(2);
    static const struct {
        wg_type type;
        wg_type value_type;
        uint64_t count;
    } cases[] = {{WG_FLOAT, WG_NO_TYPE, 2500000000},
                 {WG_INT32, WG_UINT32, 1000000000},
                 {WG_INT16, WG_NO_TYPE, (UINT64_C(1) << 32) + 12345},
                 {WG_INT8, WG_UINT32, (UINT64_C(1) << 32) + 12345},
                 {WG_INT32, WG_NO_TYPE, (UINT64_C(1) << 32) + 12345}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        const wg_sort_args args = random_sort(cases[i].type, cases[i].value_type, cases[i].count,
                                              (wg_data){.entropy = WG_ENTROPY_0_811});
        assert_same_as_vendor(&args);
        free_all();
    }
}

TEST(all_but_one_of_2_to_the_32_bytes_sort)
{
    require_gpu();
    wg_sort_args args = random_sort(WG_UINT8, WG_NO_TYPE, UINT32_MAX, (wg_data){.counting = true});
    args.descending = false;
    const uint64_t sorted_digest = sort_with(wg_sort_native(), &args).of_keys;
    for (uint64_t value = 0; value < 256; ++value)
        assert_null(backend->fill((char *)args.result + (value << 24), (uint8_t)value,
                                  (UINT64_C(1) << 24) - (value == 255)));
    assert_int_equal(sorted_digest, digest_of(args.result, args.count));
    free_all();
}

static uint64_t scratch_of(const wg_impl *table, const wg_sort_args *args)
{
    const wg_impl impl = row_of(table, args->type, NULL);
    return impl.scratch_bytes(&(wg_call){.args = args, .policy = impl.policy});
}

TEST(scratch_stays_near_the_vendors)
{
    require_gpu();
    if (strcmp(backend->name, "cuda") != 0 || device.shared_bytes_per_block < 200 << 10)
        skip(); /* Smaller tiles need larger tables. */
    seed_random(3);
    for (uint32_t round = 0; round < 3000; ++round) {
        const wg_sort_args args = {.type = (wg_type)(WG_INT8 + round % 10),
                                   .value_type = value_types[round % 3],
                                   .count = random_size(34)};
        const uint64_t ours = scratch_of(wg_sort_native(), &args);
        const uint64_t theirs = scratch_of(wg_sort_vendor(), &args);
        require(ours <= theirs + theirs / 10 + (16 << 20),
                "%" PRIu64 " keys of %s with %" PRIu64 "-byte values: %" PRIu64
                " bytes against %" PRIu64,
                args.count, wg_type_name(args.type), wg_type_size(args.value_type), ours, theirs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_the_vendors_bit_for_bit),
        cmocka_unit_test(the_largest_buckets_and_counts_beyond_them_sort),
        cmocka_unit_test(all_but_one_of_2_to_the_32_bytes_sort),
        cmocka_unit_test(scratch_stays_near_the_vendors),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
