/* The arithmetic of tuning: the numbering and order of variants, shards and scores. */
#include <stdio.h>

#include "support/nights.h"
#include "support/test.h"
#include "tuning/proposals.h"

static wg_kernel example_kernel(void)
{
    static int64_t items[] = {8, 16, 24};
    static int64_t threads[] = {128, 256};
    return (wg_kernel){.parameters = {{"items", "ipt", "", items, .count = 3},
                                      {"threads", "tpb", "", threads, 2, .item_sizes = 1 << 4}},
                       .count = 2};
}

static const char *values_at(wg_pool *pool, const wg_space *space, uint64_t number)
{
    return wg_name_variant(pool, space, wg_variant_at(space, number)).values;
}

static size_t number_of_variant(const wg_space *space, const char *values)
{
    const wg_choices choices = wg_nearest_variant(space, values);
    size_t number = 0;
    for (size_t i = space->count; i-- > 0;)
        number = number * space->parameters[i]->count + choices.of[i];
    return number;
}

TEST(a_space_too_large_to_number_still_varies_its_last_parameter)
{
    static int64_t values[1024];
    wg_kernel kernel = {.count = WG_MAX_PARAMETERS};
    for (size_t i = 0; i < kernel.count; ++i)
        kernel.parameters[i] = (wg_parameter){.values = values, .count = WG_LENGTH(values)};
    const wg_space space = wg_space_of(&kernel, 0);
    double mean = 0;
    for (uint64_t number = 0; number < 1000; ++number)
        mean += (double)wg_variant_at(&space, number).of[kernel.count - 1] / 1000;
    assert_near(mean, 511.5, 40);
}

TEST(a_variant_is_found_again_from_its_text)
{
    wg_pool pool = {0};
    const wg_kernel kernel = example_kernel();
    const wg_space space = wg_space_of(&kernel, 4);
    assert_int_equal((uint64_t)space.size, 6);
    assert_int_equal((uint64_t)wg_space_of(&kernel, 8).size, 3);
    for (uint64_t variant = 0; variant < space.size; ++variant)
        assert_int_equal(number_of_variant(&space, values_at(&pool, &space, variant)), variant);
    assert_string_equal(
        wg_name_variant(&pool, &space, wg_nearest_variant(&space, "items=15,threads=9999")).label,
        "ipt_16.tpb_256");
    wg_free_pool(&pool);
}

TEST(every_variant_of_every_target_has_one_shard)
{
    enum { MAX_TARGETS = 5, VARIANTS = 6 };
    WG_SCOPED wg_pool pool = {0};
    const wg_kernel kernel = example_kernel();
    for (size_t count = 1; count <= MAX_TARGETS; ++count) {
        for (uint64_t shards = 1; shards <= 12; ++shards) {
            int owners[MAX_TARGETS][VARIANTS] = {{0}};
            for (uint64_t shard = 0; shard < shards; ++shard) {
                wg_target all[MAX_TARGETS];
                for (size_t i = 0; i < count; ++i)
                    all[i] = (wg_target){.space = wg_space_of(&kernel, 4), .case_count = i};
                wg_targets kept = {all, count};
                wg_keep_targets_of_shard(&kept, shard, shards);
                assert_true(kept.count > 0);
                for (size_t i = 0; i < kept.count; ++i)
                    for (uint64_t variant = 0; variant < VARIANTS; ++variant)
                        owners[all[i].case_count][variant] +=
                            wg_is_in_part(&all[i], values_at(&pool, &all[i].space, variant));
            }
            for (size_t i = 0; i < count * VARIANTS; ++i)
                assert_int_equal(owners[i / VARIANTS][i % VARIANTS], 1);
        }
    }
}

TEST(larger_sizes_weigh_more)
{
    static const double expected[] = {0.172113, 0.261198, 0.281118, 0.285572};
    for (size_t i = 0; i < 4; ++i)
        assert_near(wg_size_weight(i, 4) / wg_size_weight(0, 4), expected[i] / expected[0], 1e-5);
    assert_near(wg_score((double[]){1, 1, 1, 2}, expected, 4), 1.285572, 1e-5);
    assert_near(wg_score((double[]){0.96, 1, NAN}, (double[]){expected[2], expected[3], 1}, 3),
                0.980157, 1e-6);
}

/* Of a variant with two changed values, and this worst of two cases. */
static double merit_of(double score, double worst)
{
    wg_variant v = {"a=1,b=2,c=3", .state = WG_TIMED,
                    .speedups = (double[]){worst, 2 * score - worst}};
    wg_score_variant(&v, (double[]){1, 1}, 2, "a=1,b=20,c=4");
    return v.merit;
}

TEST(a_case_may_lose_three_per_cent_or_what_the_score_gains)
{
    assert_near(merit_of(1.02, 0.971), 1.016, 1e-12);
    assert_true(isnan(merit_of(1.02, 0.96)));
    assert_near(merit_of(1.25, 0.81), 1.246, 1e-12);
    assert_true(isnan(merit_of(1.25, 0.79)));
}

TEST(the_interval_misses_the_true_score_once_in_a_hundred_times)
{
    enum { TRIALS = 10000 };
    uint64_t seed = 1;
    for (wg_variant v = {.finals = 3}; v.finals <= WG_MAX_ROUNDS; v.finals += 3) {
        double misses = 0;
        for (int trial = 0; trial < TRIALS; ++trial) {
            double sum = 0;
            for (int64_t i = 0; i < v.finals; ++i)
                sum += v.rounds[i] = 1 + 0.1 * next_normal(&seed);
            misses += fabs(sum / (double)v.finals - 1) > wg_margin_of(&v);
        }
        assert_near(misses / TRIALS, 0.01, 0.004);
    }
}

enum { MATMUL_VARIANTS = 225, MATMUL_CASES = 2 };

typedef struct replay {
    wg_database *db;
    wg_target target;
    double speedups[MATMUL_VARIANTS][MATMUL_CASES];
    double best;
} replay;

static void read_table(replay *r)
{
    char *rest = (char *)run("grep -v '^#' \"$REPOSITORY/tests/fixtures/matmul_h100.txt\"").out;
    for (int line = 0; line < MATMUL_VARIANTS; ++line) {
        char values[64] = "";
        for (int i = 0; i < 4; ++i)
            wg_append(values, sizeof values, "=%ld", strtol(rest, &rest, 10));
        double *speedups = r->speedups[number_of_variant(&r->target.space, values)];
        for (int c = 0; c < MATMUL_CASES; ++c)
            speedups[c] = strtod(rest, &rest);
        r->best = fmax(r->best, (speedups[0] + speedups[1]) / 2);
    }
}

/* How many variants a search tries until one is within 1% of the best. It proposes `ahead` of what
 * it has measured, as a search does for its compilers. */
static double count_tries(replay *r, bool is_guided, uint64_t seed, size_t ahead)
{
    WG_SCOPED wg_pool pool = {0};
    static int searches;
    wg_stored_search s = {&pool,
                          r->db,
                          .run = {"", "", "", "", "", .date = ""},
                          .kernel = wg_print(&pool, "%d", ++searches),
                          .type = "",
                          .base = WG_SOURCE_BASE,
                          .cases = WG_TEXTS("small", "large"),
                          .weights = (double[]){1, 1}};
    wg_open_search(&s);
    wg_variant *base = wg_variant_of(&s, s.base, "base");
    base->speedups[0] = base->speedups[1] = 1;
    wg_settle_variant(&s, base, WG_TIMED, "");
    wg_proposer proposer = {&s, &r->target, is_guided, .seed = seed};
    for (size_t tries = 1; tries <= MATMUL_VARIANTS; ++tries) {
        while (s.count <= tries + ahead && wg_propose(&proposer))
            ;
        wg_variant *v = s.variants[tries];
        const double *speedups = r->speedups[number_of_variant(&r->target.space, v->values)];
        for (int c = 0; c < MATMUL_CASES && wg_should_go_on(&proposer, v); ++c) {
            v->speedups[c] = speedups[c];
            wg_settle_variant(&s, v,
                              speedups[c] == 0 ? WG_UNLAUNCHABLE
                              : c              ? WG_TIMED
                                               : WG_DROPPED,
                              "");
        }
        if (v->state == WG_TIMED && v->score >= 0.99 * r->best)
            return (double)tries;
    }
    fail_msg("the best was dropped with seed %" PRIu64, seed);
    return 0;
}

/* REPLAYS=1000 gives the figures of docs/performance.md. */
TEST(a_guided_search_beats_random_order_on_a_measured_space)
{
    WG_SCOPED wg_pool pool = {0};
    wg_status status = {0};
    wg_kernels kernels = {0};
    const char *example = wg_print(&pool, "%s/examples/tuning/matmul.cu", getenv("REPOSITORY"));
    assert_true(wg_read_ranges(&pool, &kernels, WG_TEXTS(example), &status));
    replay r = {wg_open_database(&pool, "replay.db", WG_TO_TUNE, &status),
                .target = {wg_space_of(kernels.at, 0), .part_count = 1}};
    wg_execute(r.db, "PRAGMA synchronous = OFF", "");
    wg_execute(r.db, "PRAGMA journal_mode = MEMORY", "");
    read_table(&r);
    const char *asked = getenv("REPLAYS");
    const uint64_t seeds = asked ? strtoull(asked, NULL, 10) : 40;
    double means[3] = {0};
    for (uint64_t seed = 1; seed <= seeds; ++seed)
        for (size_t i = 0; i < WG_LENGTH(means); ++i)
            means[i] += count_tries(&r, i > 0, seed, i == 1 ? 1 : 15) / (double)seeds;
    print_message("Variants tried: %.1f at random, %.1f guided with 1 job, %.1f with 15\n",
                  means[0], means[1], means[2]);
    assert_int_equal(status.code, WG_OK);
    assert_true(means[1] < means[0] && means[2] < means[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_space_too_large_to_number_still_varies_its_last_parameter),
        cmocka_unit_test(a_variant_is_found_again_from_its_text),
        cmocka_unit_test(every_variant_of_every_target_has_one_shard),
        cmocka_unit_test(larger_sizes_weigh_more),
        cmocka_unit_test(a_case_may_lose_three_per_cent_or_what_the_score_gains),
        cmocka_unit_test(the_interval_misses_the_true_score_once_in_a_hundred_times),
        cmocka_unit_test(a_guided_search_beats_random_order_on_a_measured_space),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
