#include <warpgauge/primitives.h>

#include "select/policy.h"
#include "support/compaction.h"
#include "support/test.h"

typedef struct selection {
    wg_select_mode mode;
    keys items;
    keys flags;
    keys values;
    keys limit; /* one item */
} selection;

static keys random_flags(uint64_t count)
{
    const keys flags = new_keys(WG_UINT8, count);
    const uint64_t one_in = UINT64_C(1) << random_below(11);
    const bool is_inverted = random_below(2);
    for (uint64_t i = 0; i < count; ++i)
        if ((random_below(one_in) == 0) != is_inverted)
            set_bits(flags, i,
                     random_below(2) ? UINT64_C(1) << random_below(8) : random_from(1, 255));
    return flags;
}

static selection random_selection(wg_select_mode mode, wg_type type, uint64_t count)
{
    const key_shape shape = (key_shape)random_below(SHAPE_COUNT);
    selection s = {mode,
                   mode >= WG_SELECT_UNIQUE && random_below(4) ? random_runs(type, count)
                                                               : random_keys(type, count, shape),
                   random_flags(count), random_keys(random_integer_type(), count, SHAPE_UNIFORM),
                   random_keys(type, 1, shape)};
    if (is_float(type) && random_below(2))
        plant_nans_and_zeros(s.items, 3);
    if (count > 0 && random_below(4))
        s.limit = part_of(s.items, random_below(count), 1);
    return s;
}

static keys selected_indices(const selection *s)
{
    const keys indices = new_keys(WG_UINT64, s->items.count);
    uint64_t selected = 0;
    for (uint64_t i = 0; i < s->items.count; ++i) {
        if (s->mode == WG_SELECT_LESS      ? is_less(s->items, i, s->limit, 0)
            : s->mode == WG_SELECT_FLAGGED ? bits_at(s->flags, i) != 0
                                           : i == 0 || !is_equal(s->items, i, s->items, i - 1))
            set_bits(indices, selected++, i);
    }
    return part_of(indices, 0, selected);
}

/* The outputs have room for the selected items alone. */
static wg_select_args args_of(const selection *s, uint64_t selected)
{
    wg_select_args args = {.mode = s->mode,
                           .type = s->items.type,
                           .value_type = s->values.type,
                           .keys = upload(s->items, random_shift()),
                           .flags = upload(s->flags, random_shift()),
                           .values = upload(s->values, random_shift()),
                           .count = s->items.count,
                           .result = device_output(s->items.type, selected, random_shift()),
                           .result_values = device_output(s->values.type, selected, random_shift()),
                           .result_count = device_output(WG_UINT64, 1, 0)};
    set_scalar(&args.limit, &args.limit_high, s->limit);
    return args;
}

static void assert_holds(const wg_select_args *args, const selection *s, keys indices)
{
    assert_int_equal(count_on_device(args->result_count), indices.count);
    assert_same_keys(download(args->result, args->type, indices.count), gather(s->items, indices));
    if (s->mode == WG_SELECT_UNIQUE_BY_KEY)
        assert_same_keys(download(args->result_values, args->value_type, indices.count),
                         gather(s->values, indices));
}

static void assert_selects(wg_impl_table table, const selection *s, const wg_select_policy *policy)
{
    const keys indices = selected_indices(s);
    const wg_select_args args = args_of(s, indices.count);
    const wg_impl impl = row_of(table(), args.type, policy);
    run_impl(&impl, &args);
    assert_holds(&args, s, indices);
    assert_string_equal(verdict_of(wg_select_check, &args), "");
    free_all();
}

TEST(every_strategy_selects_in_every_mode_and_type)
{
    forget_paths();
    const round_range rounds = share_of_rounds(2 * STRATEGIES * 4 * ARITHMETIC_TYPES);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        seed_random(round);
        const uint32_t strategy = round % STRATEGIES;
        const wg_select_policy policy = {RANDOM_COMPACTION_FIELDS(strategy),
                                         .cluster_max_bytes = strategy == IN_CLUSTER ? 1 << 20 : 0};
        const selection s =
            random_selection((wg_select_mode)(round / STRATEGIES % 4),
                             arithmetic_type(round / STRATEGIES / 4), random_size(14));
        assert_selects(wg_select_native, &s, &policy);
    }
    ASSERT_PATHS_RAN(COMPACTION_PATHS, "compaction/cluster");
}

TEST(blocks_go_round_their_rings_many_times)
{
    forget_paths();
    seed_random(3);
    const wg_select_policy policy = {.threads = 64, .min_tiles = 1};
    const selection s =
        random_selection(WG_SELECT_FLAGGED, WG_INT64, backend->is_emulated ? 15000 : 3000000);
    assert_selects(wg_select_native, &s, &policy);
    ASSERT_PATHS_RAN("compaction/ring");
}

TEST(the_default_policy_selects_at_every_size)
{
    seed_random(1);
    for (uint32_t bits = 0; bits <= (backend->is_emulated ? 16 : 22); ++bits) {
        const uint64_t count = (UINT64_C(1) << bits) + random_below(3) - 1;
        const selection s =
            random_selection((wg_select_mode)(bits % 4), arithmetic_type(random_word()), count);
        assert_selects(wg_select_native, &s, NULL);
    }
}

TEST(without_clusters_a_small_input_is_counted_first)
{
    emulate_cooperative_launch(false);
    forget_paths();
    const selection s = random_selection(WG_SELECT_LESS, WG_INT32, 9000);
    assert_selects(wg_select_native, &s, NULL);
    ASSERT_PATHS_RAN("compaction/count first");
    emulate_cooperative_launch(true);
}

TEST(every_byte_is_compared_with_every_limit)
{
    for (uint32_t limit = 0; limit < 256; limit += backend->is_emulated ? 17 : 1) {
        for (wg_type type = WG_INT8; type <= WG_UINT8; type += WG_UINT8 - WG_INT8) {
            selection s = random_selection(WG_SELECT_LESS, type, 256);
            s.items = counting(type, 256);
            s.limit = part_of(s.items, limit, 1);
            assert_selects(wg_select_native, &s, NULL);
        }
    }
}

TEST(the_vendor_selects_alike)
{
    seed_random(2);
    for (uint32_t round = 0; round < 4 * ARITHMETIC_TYPES; ++round) {
        const wg_select_mode mode = (wg_select_mode)(round % 4);
        const wg_type type = arithmetic_type(
            mode == WG_SELECT_UNIQUE_BY_KEY ? round / 4 % INTEGER_TYPES : round / 4);
        selection s = random_selection(mode, type, round < 4 ? 0 : random_size(12));
        s.values =
            counting(wg_type_size(type) == 4 ? random_integer_type() : WG_UINT32, s.items.count);
        assert_selects(wg_select_vendor, &s, NULL);
    }
}

TEST(a_functions_name_gives_its_mode)
{
    static const struct {
        wg_error (*function)(void *, size_t *, const wg_select_args *, wg_stream);
        double indices[6];
        uint64_t count;
    } cases[] = {{wg_select_less, {0, 1, 3}, 3},
                 {wg_select_flagged, {1, 4}, 2},
                 {wg_unique, {0, 2, 3, 4, 5}, 5},
                 {wg_unique_by_key, {0, 2, 3, 4, 5}, 5}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        const selection s = {(wg_select_mode)i, KEYS(WG_FLOAT, 1, 1, 2, 1, NAN, NAN),
                             KEYS(WG_UINT8, 0, 9, 0, 0, 1, 0), counting(WG_INT16, 6),
                             KEYS(WG_FLOAT, 2)};
        wg_select_args args = args_of(&s, cases[i].count);
        args.mode = 0;
        assert_null(cases[i].function(NULL, NULL, &args, device.stream));
        assert_holds(&args, &s, keys_of(WG_UINT64, cases[i].count, cases[i].indices));
        args.mode = i == WG_SELECT_FLAGGED ? WG_SELECT_UNIQUE : WG_SELECT_FLAGGED;
        assert_contains(cases[i].function(NULL, NULL, &args, device.stream), "function's name");
        free_all();
    }
}

TEST(the_checker_sees_any_change)
{
    const selection s = {WG_SELECT_UNIQUE_BY_KEY, KEYS(WG_DOUBLE, -0.0, 0, 2, 2, 1),
                         new_keys(WG_UINT8, 5), KEYS(WG_INT8, 5, 6, 7, 8, 9), KEYS(WG_DOUBLE, 0)};
    const wg_select_args args = args_of(&s, 3);
    upload_to(args.result, KEYS(WG_DOUBLE, -0.0, 2, 1));
    upload_to(args.result_values, KEYS(WG_INT8, 5, 7, 9));
    upload_to(args.result_count, KEYS(WG_UINT64, 3));
    assert_string_equal(verdict_of(wg_select_check, &args), "");
    upload_to(args.result_values, KEYS(WG_INT8, 5, 8, 9));
    assert_contains(verdict_of(wg_select_check, &args), "result_values[1]");
    upload_to(args.result, KEYS(WG_DOUBLE, 0, 2, 1));
    assert_contains(verdict_of(wg_select_check, &args), "result[0]");
    upload_to(args.result_count, KEYS(WG_UINT64, 0x100000003));
    assert_contains(verdict_of(wg_select_check, &args), "but 3 keys are selected");
    free_all();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_selects_in_every_mode_and_type),
        cmocka_unit_test(blocks_go_round_their_rings_many_times),
        cmocka_unit_test(the_default_policy_selects_at_every_size),
        cmocka_unit_test(without_clusters_a_small_input_is_counted_first),
        cmocka_unit_test(every_byte_is_compared_with_every_limit),
        cmocka_unit_test(the_vendor_selects_alike),
        cmocka_unit_test(a_functions_name_gives_its_mode),
        cmocka_unit_test(the_checker_sees_any_change),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
