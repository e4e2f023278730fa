/* Each native algorithm, launched again and again on one scratch. Two inputs take turns, so what a
 * launch leaves in the scratch is wrong for the next. A kernel that reads it before this launch has
 * written it, for lack of a clear or a wait, then gives a wrong result. */
#include "merge/policy.h"
#include "scan/by_key_policy.h"
#include "scan/policy.h"
#include "search/policy.h"
#include "sort/policy.h"
#include "sort/segmented/policy.h"
#include "support/device.h"
#include "support/test.h"
#include "topk/batched_policy.h"
#include "topk/policy.h"

/* The first is for the emulator too, and gets a policy that takes it down a path with scratch. The
 * others get the default policy. */
static const uint64_t counts[] = {6001, 100001, 9000001};

static size_t count_of_sizes(void)
{
    return backend->is_emulated ? 1 : WG_LENGTH(counts);
}

typedef struct trial {
    const wg_impl *table;
    void (*check)(wg_case *c, const void *args);
    wg_type type;
    const void *small_policy;
    const char *small_path; /* that small_policy leads to */
    const void *args[2];    /* both write the same output */
    void *output;
    wg_type output_type;
    uint64_t output_count;
    bool has_any_order;
} trial;

static uint64_t scratch_bytes_for(const wg_impl *impl, const void *args)
{
    const wg_call call = {.args = args, .policy = impl->policy};
    return impl->scratch_bytes ? impl->scratch_bytes(&call) : 0;
}

static wg_call call_with_scratch(const wg_impl *impl, const void *args, uint64_t bytes)
{
    return (wg_call){args, impl->policy, device_array(WG_UINT8, bytes, 0), bytes, device.stream};
}

/* Each launch writes a poisoned output, whose digest is taken in the stream without a pause. The
 * last result for each input is checked, and all earlier ones must have its digest. */
static void assert_steady(size_t size, const trial *t)
{
    const uint32_t launches = backend->is_emulated ? 4 : 10000;
    const uint64_t bytes = t->output_count * wg_type_size(t->output_type);
    const wg_impl impl = row_of(t->table, t->type, size == 0 ? t->small_policy : NULL);
    const uint64_t needs[] = {scratch_bytes_for(&impl, t->args[0]),
                              scratch_bytes_for(&impl, t->args[1])};
    wg_call call = call_with_scratch(&impl, NULL, needs[needs[1] > needs[0]]);

    const wg_impl sorter = row_of(wg_sort_vendor(), t->output_type, NULL);
    const uint64_t sorted_count = t->has_any_order ? t->output_count : 0;
    const wg_sort_args sort = {.type = t->output_type,
                               .keys = t->output,
                               .count = sorted_count,
                               .result = device_array(t->output_type, sorted_count, 0)};
    const wg_call sort_call = call_with_scratch(&sorter, &sort, scratch_bytes_for(&sorter, &sort));

    uint64_t *digests = device_zeros(launches * sizeof(uint64_t));
    forget_paths();
    for (uint32_t i = 0; i < launches; ++i) {
        call.args = t->args[i % 2];
        assert_null(backend->fill(t->output, (uint8_t)i, bytes));
        assert_null(impl.launch(&call));
        if (t->has_any_order)
            assert_null(sorter.launch(&sort_call));
        assert_null(wg_digest(t->has_any_order ? sort.result : t->output, bytes, &digests[i],
                              device.stream));
        if (i + 2 >= launches)
            assert_string_equal(verdict_of(t->check, call.args), "");
    }
    const keys all = download(digests, WG_UINT64, launches);
    assert_int_not_equal(bits_at(all, 0), bits_at(all, 1));
    for (uint32_t i = 2; i < launches; ++i)
        assert_int_equal(bits_at(all, i), bits_at(all, i - 2));
    if (size == 0)
        ASSERT_PATHS_RAN(t->small_path);
    free_all();
}

static void *generated_sorted(wg_type type, uint64_t count)
{
    const wg_sort_args sort = {.type = type,
                               .keys = generated(type, count, (wg_data){0}),
                               .count = count,
                               .result = device_array(type, count, 0)};
    run_impl(wg_find_impl(wg_sort_vendor(), "vendor", type), &sort);
    return sort.result;
}

static wg_segments equal_segments(uint64_t count, uint64_t length)
{
    const keys offsets = new_keys(WG_UINT32, (count + length - 1) / length + 1);
    for (uint64_t i = 0; i < offsets.count; ++i)
        set_bits(offsets, i, i * length < count ? i * length : count);
    return (wg_segments){upload(offsets, 0), offsets.count - 1};
}

static const wg_data fractions = {.has_range = true, .min = -1, .max = 1};

static void repeat_scans(size_t size, bool is_resident)
{
    const uint64_t count = counts[size];
    wg_scan_policy policy = *wg_scan_policy_for(WG_DOUBLE);
    policy.resident_max_bytes = is_resident ? UINT32_MAX : 0;
    policy.threads = 64;
    policy.tile_bytes = policy.round_bytes = 1024;
    policy.cluster_max_bytes = 0;
    void *result = device_array(WG_DOUBLE, count, 0);
    wg_scan_args args[2];
    for (size_t i = 0; i < 2; ++i)
        args[i] = (wg_scan_args){
            WG_INCLUSIVE_SUM, WG_DOUBLE, generated(WG_DOUBLE, count, fractions), count,
            result,           false};
    assert_steady(size, &(trial){.table = wg_scan_native(),
                                 .check = wg_scan_check,
                                 .type = WG_DOUBLE,
                                 .small_policy = &policy,
                                 .small_path = is_resident ? "scan/resident" : "scan/streaming",
                                 .args = {&args[0], &args[1]},
                                 .output = result,
                                 .output_type = WG_DOUBLE,
                                 .output_count = count});
}

TEST(repeated_scans_agree)
{
    repeat_scans(0, true);
    for (size_t size = 0; size < count_of_sizes(); ++size)
        repeat_scans(size, false);
}

/* One input has short runs of keys, and the other runs that span several tiles. */
static void repeat_scans_by_key(size_t size, bool is_resident)
{
    const uint64_t count = counts[size];
    const wg_scan_by_key_policy policy = {.threads = 64,
                                          .tile_bytes = 2048,
                                          .resident_threads = 128,
                                          .resident_max_bytes = is_resident ? UINT32_MAX : 0};
    void *result = device_array(WG_INT32, count, 0);
    wg_scan_by_key_args args[2];
    for (size_t i = 0; i < 2; ++i) {
        const keys run_keys = new_keys(WG_UINT8, count);
        for (uint64_t j = 0; j < count; ++j)
            set_bits(run_keys, j, j / (i ? count / 3 : 7));
        args[i] = (wg_scan_by_key_args){.type = WG_INT32,
                                        .key_type = WG_UINT8,
                                        .keys = upload(run_keys, 0),
                                        .values = generated(WG_INT32, count, (wg_data){0}),
                                        .count = count,
                                        .result = result};
    }
    assert_steady(
        size, &(trial){.table = wg_scan_by_key_native(),
                       .check = wg_scan_by_key_check,
                       .type = WG_INT32,
                       .small_policy = &policy,
                       .small_path = is_resident ? "scan by key/resident" : "scan by key/streaming",
                       .args = {&args[0], &args[1]},
                       .output = result,
                       .output_type = WG_INT32,
                       .output_count = count});
}

TEST(repeated_scans_by_key_agree)
{
    repeat_scans_by_key(0, true);
    for (size_t size = 0; size < count_of_sizes(); ++size)
        repeat_scans_by_key(size, false);
}

TEST(repeated_merges_agree)
{
    wg_merge_policy policy = *wg_merge_policy_for(WG_INT32);
    policy.one_launch_max_tiles = 0;
    for (size_t size = 0; size < count_of_sizes(); ++size) {
        const uint64_t count = counts[size];
        void *result = device_array(WG_INT32, count, 0);
        wg_merge_args args[2];
        for (size_t i = 0; i < 2; ++i) {
            const uint64_t lhs_count = (i + 1) * count / 3;
            args[i] = (wg_merge_args){.type = WG_INT32,
                                      .lhs = generated_sorted(WG_INT32, lhs_count),
                                      .lhs_count = lhs_count,
                                      .rhs = generated_sorted(WG_INT32, count - lhs_count),
                                      .rhs_count = count - lhs_count,
                                      .result = result};
        }
        assert_steady(size, &(trial){.table = wg_merge_native(),
                                     .check = wg_merge_check,
                                     .type = WG_INT32,
                                     .small_policy = &policy,
                                     .small_path = "merge/split kernel",
                                     .args = {&args[0], &args[1]},
                                     .output = result,
                                     .output_type = WG_INT32,
                                     .output_count = count});
    }
}

/* One input has its needles in order, which the partitioned search notes in the scratch. */
static void repeat_searches(size_t size, wg_type type, const wg_search_policy *policy,
                            const char *path)
{
    const uint64_t count = counts[size];
    void *result = device_array(WG_UINT32, count, 0);
    wg_search_args args[2];
    for (size_t i = 0; i < 2; ++i)
        args[i] = (wg_search_args){.mode = WG_LOWER_BOUND,
                                   .type = type,
                                   .haystack = generated_sorted(type, count),
                                   .count = count,
                                   .needles = i ? generated(type, count, (wg_data){0})
                                                : generated_sorted(type, count),
                                   .needle_count = count,
                                   .result = result};
    assert_steady(size, &(trial){.table = wg_search_native(),
                                 .check = wg_search_check,
                                 .type = type,
                                 .small_policy = policy,
                                 .small_path = path,
                                 .args = {&args[0], &args[1]},
                                 .output = result,
                                 .output_type = WG_UINT32,
                                 .output_count = count});
}

TEST(repeated_searches_agree)
{
    wg_search_policy policy = *wg_search_policy_for(WG_INT32);
    policy.table_min_needles = 0;
    policy.resident_min_needles = UINT64_MAX;
    policy.team_min_lanes = UINT32_MAX;
    policy.index_min_needles = 0;
    policy.index_min_stride = 1;
    repeat_searches(0, WG_INT32, &policy, "search/sampled with an index");
    policy.partition_min_needles = 0;
    policy.slice_levels = 8;
    policy.region_bits = 0;
    for (size_t size = 0; size < count_of_sizes(); ++size) {
        repeat_searches(size, WG_INT8, &policy, "search/table");
        repeat_searches(size, WG_INT32, &policy, "search/partition, grouping");
    }
    policy.resident_min_needles = 0;
    policy.resident_small_keys = UINT16_MAX;
    policy.resident_max_bytes = 4096;
    repeat_searches(0, WG_INT32, &policy, "search/resident, a sample");
}

static void repeat_sorts(size_t size, wg_type type, wg_type value_type, const char *path)
{
    const uint64_t count = counts[size] / 3;
    wg_sort_policy policy = *wg_sort_policy_for(type);
    policy.max_buckets = 10;
    policy.bucket_room = 200;
    policy.max_rank_comparisons = policy.doubles_for_one_split = 0;
    policy.max_merged_keys = policy.max_merged_pairs = 0;
    policy.min_threads = policy.spread_threads = 64;
    void *result = device_array(type, count, 0);
    void *result_values = device_array(WG_UINT32, count, 0);
    wg_sort_args args[2];
    for (size_t i = 0; i < 2; ++i)
        args[i] = (wg_sort_args){
            .type = type,
            .value_type = value_type,
            .keys = generated(type, count,
                              (wg_data){.entropy = i ? WG_ENTROPY_0_201 : WG_ENTROPY_0_544}),
            .values = generated(WG_UINT32, count, (wg_data){.counting = true}),
            .count = count,
            .result = result,
            .result_values = result_values};
    assert_steady(size, &(trial){.table = wg_sort_native(),
                                 .check = wg_sort_check,
                                 .type = type,
                                 .small_policy = &policy,
                                 .small_path = path,
                                 .args = {&args[0], &args[1]},
                                 .output = value_type ? result_values : result,
                                 .output_type = value_type ? value_type : type,
                                 .output_count = count});
}

TEST(repeated_sorts_agree)
{
    for (size_t size = 0; size < count_of_sizes(); ++size) {
        repeat_sorts(size, WG_INT16, WG_NO_TYPE, "sort/counting");
        repeat_sorts(size, WG_INT16, WG_UINT32, "sort/radix");
        repeat_sorts(size, WG_FLOAT, WG_NO_TYPE, "sort/two splits");
        repeat_sorts(size, WG_FLOAT, WG_UINT32, "sort/two splits");
    }
}

/* Only one input has segments that need merge passes. */
TEST(repeated_segmented_sorts_agree)
{
    const wg_segmented_sort_policy policy = {.threads = 64, .merge_blocks_per_multiprocessor = 1};
    for (size_t size = 0; size < count_of_sizes(); ++size) {
        const uint64_t count = counts[size] / 3;
        void *result = device_array(WG_INT32, count, 0);
        wg_segmented_sort_args args[2];
        for (size_t i = 0; i < 2; ++i)
            args[i] = (wg_segmented_sort_args){{.type = WG_INT32,
                                                .keys = generated(WG_INT32, count, (wg_data){0}),
                                                .count = count,
                                                .result = result},
                                               equal_segments(count, i ? count - 100 : 50)};
        assert_steady(size, &(trial){.table = wg_segmented_sort_native(),
                                     .check = wg_segmented_sort_check,
                                     .type = WG_INT32,
                                     .small_policy = &policy,
                                     .small_path = "segmented sort/merge pass",
                                     .args = {&args[0], &args[1]},
                                     .output = result,
                                     .output_type = WG_INT32,
                                     .output_count = count});
    }
}

static void repeat_selections(size_t size, bool filters)
{
    const uint64_t count = counts[size];
    const uint64_t k = size == 0 ? 20 : 2000;
    wg_topk_policy policy = *wg_topk_policy_for(WG_INT32);
    policy.filter_min_count = filters ? 0 : UINT64_MAX;
    policy.one_block_max_keys = 0;
    policy.select_threads = 128;
    void *result = device_array(WG_INT32, k, 0);
    wg_topk_args args[2];
    for (size_t i = 0; i < 2; ++i)
        args[i] = (wg_topk_args){.type = WG_INT32,
                                 .keys = generated(WG_INT32, count, (wg_data){0}),
                                 .count = count,
                                 .k = k,
                                 .result = result};
    assert_steady(size,
                  &(trial){.table = wg_topk_native(),
                           .check = wg_topk_check,
                           .type = WG_INT32,
                           .small_policy = &policy,
                           .small_path = filters ? "top-k/candidates" : "top-k/select in the grid",
                           .args = {&args[0], &args[1]},
                           .output = result,
                           .output_type = WG_INT32,
                           .output_count = k,
                           .has_any_order = true});
}

TEST(repeated_selections_agree)
{
    repeat_selections(0, false);
    for (size_t size = 0; size < count_of_sizes(); ++size)
        repeat_selections(size, true);
}

static void repeat_batched_selections(size_t size, uint64_t k, const char *path)
{
    enum { ROWS = 2 };
    const uint64_t count = counts[size];
    wg_batched_topk_policy policy = *wg_batched_topk_policy_for(WG_INT32);
    policy.min_part_keys = 500;
    policy.candidates = 1024;
    policy.min_grouped_keys = 0;
    policy.max_unshared_keys = 1000;
    void *result = device_array(WG_INT32, ROWS * k, 0);
    wg_batched_topk_args args[2];
    for (size_t i = 0; i < 2; ++i)
        args[i] = (wg_batched_topk_args){.type = WG_INT32,
                                         .keys = generated(WG_INT32, count, (wg_data){0}),
                                         .count = count,
                                         .rows = equal_segments(count, count / ROWS + 1),
                                         .k = k,
                                         .result = result,
                                         .result_indices = device_array(WG_UINT32, ROWS * k, 0)};
    assert_steady(size, &(trial){.table = wg_batched_topk_native(),
                                 .check = wg_batched_topk_check,
                                 .type = WG_INT32,
                                 .small_policy = &policy,
                                 .small_path = path,
                                 .args = {&args[0], &args[1]},
                                 .output = result,
                                 .output_type = WG_INT32,
                                 .output_count = ROWS * k,
                                 .has_any_order = true});
}

TEST(repeated_batched_selections_agree)
{
    for (size_t size = 0; size < count_of_sizes(); ++size) {
        repeat_batched_selections(size, 50, "batched top-k/row with maxima");
        repeat_batched_selections(size, 2000, "batched top-k/passes");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_scans_agree),
        cmocka_unit_test(repeated_scans_by_key_agree),
        cmocka_unit_test(repeated_merges_agree),
        cmocka_unit_test(repeated_searches_agree),
        cmocka_unit_test(repeated_sorts_agree),
        cmocka_unit_test(repeated_segmented_sorts_agree),
        cmocka_unit_test(repeated_selections_agree),
        cmocka_unit_test(repeated_batched_selections_agree),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
