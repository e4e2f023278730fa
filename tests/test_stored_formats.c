/* What release 1.0 stored opens whole, and today's output for it has all that 1.0's had. */
#include <stdio.h>

#include "support/nights.h"
#include "support/test.h"

enum { NIGHTLY_ROWS = 648, FULL_ROWS = 8464 };

static int lay_out_files(void **state)
{
    if (clear_folder(state) != 0 || run("cp -R " FORMATS "/release-1.0/* .").status != 0)
        return -1;
    execute_sql("h.db", read_text("history.sql"));
    execute_sql("t.db", read_text("tuned_history.sql"));
    return 0;
}

static void assert_output(const char *command, int status, const char *file)
{
    char path[128];
    snprintf(path, sizeof path, "output/%s", file);
    const outcome ended = run("warpgauge %s", command);
    require(ended.status == status, "%s: exit status %d: %s", command, ended.status, ended.err);
    if (strstr(file, ".json"))
        require(covers(parse_json(ended.out), parse_json(read_text(path))), "%s: %s", file,
                ended.out);
    else
        assert_string_equal(ended.out, read_text(path));
}

/* Each line of the file is a line of the output. */
static void assert_lists(const char *command, const char *file)
{
    assert_true(count_of(read_text(file), "\n") > 100);
    assert_string_equal(run("{ %s; } >listed; grep -vxFf listed %s", command, file).out, "");
}

TEST(a_lost_key_or_a_changed_value_is_noticed)
{
    json_t *old = parse_json("{\"rows\": [{\"a\": 1.5, \"b\": null}]}");
    assert_true(covers(parse_json("{\"rows\": [{\"a\": 1.5, \"b\": null, \"c\": 1}]}"), old));
    assert_false(covers(parse_json("{\"rows\": [{\"a\": 1.5}]}"), old));
    assert_false(covers(parse_json("{\"rows\": [{\"a\": 1.6, \"b\": null}]}"), old));
    assert_false(covers(parse_json("{\"rows\": []}"), old));
}

TEST(result_files_give_the_same_comparison)
{
    assert_output("compare base.json new.json --format=json", 0, "comparison.json");
    assert_output("compare base.json new.json", 0, "comparison.txt");
    assert_output("compare base.json new.json --format=markdown", 0, "comparison.md");
    assert_output("compare base.json new.json --format=junit", 0, "comparison.xml");
    const char *exported =
        run("warpgauge import --db new.db new.json >&2; warpgauge export --db new.db").out;
    assert_true(covers(parse_json(exported), parse_json(read_text("new.json"))));
}

TEST(a_history_keeps_its_runs_verdicts_pin_and_acceptance)
{
    assert_output("history --db h.db -R . --format=json", 0, "history.json");
    assert_output("history --db h.db", 0, "history.txt");
    /* Later columns follow the first release's last one. */
    assert_output("history --db h.db --format=csv | sed -E 's/,(regression|true|false),.*/,\\1/'",
                  0, "history.csv");
    assert_output("compare --db h.db 3 --format=json", 1, "comparison_with_history.json");
    assert_output("export --db h.db 3", 0, "export.json");
    assert_contains(run("warpgauge import --db h.db output/export.json").out,
                    "already stored as run 3");
}

TEST(a_new_run_goes_on_with_the_stored_rows)
{
    const json_t *c =
        parse_json(run("GPU_US=110,120 warpgauge run nights.yaml --db h.db --format=json").out);
    assert_int_equal(json_array_size(json_object_get(c, "rows")), 2);
    assert_verdict(c, "native", "same");
    assert_verdict(c, "vendor", "slower");
    const json_t *exported = parse_json(run("warpgauge export --db h.db 5").out);
    const json_t *old = parse_json(read_text("output/export.json"));
    const json_t *pairs[][2] = {
        {exported, old},
        {json_object_get(exported, "warpgauge_run"), json_object_get(old, "warpgauge_run")},
        {row_at(exported, 1), row_at(old, 1)}};
    const char *key;
    const json_t *value;
    for (size_t i = 0; i < WG_LENGTH(pairs); ++i)
        json_object_foreach ((json_t *)pairs[i][1], key, value)
            require(json_object_get(pairs[i][0], key), "a run's JSON has lost %s", key);
}

TEST(rows_without_a_role_get_one_from_their_name)
{
    const char *page =
        run("warpgauge import --db new.db new.json && warpgauge report --db new.db -o /dev/stdout")
            .out;
    assert_int_equal(count_of(page, "\"role\":\"native\""), 1);
    assert_int_equal(count_of(page, "\"role\":\"baseline\""), 1);
    assert_int_equal(count_of(page, "\"role\":\"floor\""), 1);
}

TEST(a_tuned_history_gives_the_same_ranking_and_header)
{
    assert_output("history --db t.db --format=json", 0, "tuned_history.json");
    assert_output("tune --db t.db --top 9 --format=json", 0, "ranking.json");
    assert_output("tune --db t.db --top 9", 0, "ranking.txt");
    assert_int_equal(run("cp output/tuned.h old.h && warpgauge tune --db t.db --apply -o old.h && "
                         "warpgauge tune --db t.db --apply -o new.h")
                         .status,
                     0);
    assert_string_equal(read_text("old.h"), read_text("output/tuned.h"));
    assert_string_equal(read_text("new.h"), read_text("output/tuned.h"));
}

TEST(the_shipped_suites_and_ranges_select_the_same)
{
    assert_lists("warpgauge run -l configs/smoke.yaml; warpgauge run -l configs/p0.yaml",
                 "output/smoke_and_p0.txt");
    assert_true(count_of(run("warpgauge run -l configs/nightly.yaml").out, "\n") >= NIGHTLY_ROWS);
    assert_true(count_of(run("warpgauge run -l configs/full.yaml").out, "\n") >= FULL_ROWS);
    assert_lists("warpgauge tune -l configs/tuning/*.yaml", "output/ranges.txt");
}

/* A line of options.txt is a command, perhaps a letter, and --name=HINT. With --help, a command
 * checks its options' values and does nothing else. */
TEST(every_option_is_still_accepted)
{
    write_text("values.sed",
               "s/\\[=BOOL]/=true/; s/=NAME=VALUES/=k=1/; s/=P%/=1%/; s/=0,1,.../=0,1/\n"
               "s/=[A-Z][A-Z|x]*$/=1/; s/=.*|/=/\n"
               "s/^\\([a-z]*\\) \\(-.\\) \\(--[^=]*\\)=*\\(.*\\)/\\1 \\2 \\4\\n\\1 \\3 \\4/\n");
    const outcome tried = run("sed -f values.sed options.txt | while read -r words; do "
                              "warpgauge $words --help >/dev/null && echo accepted; done");
    assert_string_equal(tried.err, "");
    const char *options = read_text("options.txt");
    assert_int_equal(count_of(tried.out, "accepted"), count_of(options, " -"));
}

#define ON_OLD_FILES(test) cmocka_unit_test_setup(test, lay_out_files)

TEST(an_old_history_is_read_as_it_is_and_upgraded_by_the_first_write)
{
    assert_int_equal(run("cp h.db before; warpgauge history --db h.db && cmp h.db before").status,
                     0);
    assert_string_equal(text_of(json_array_get(history_list("", "runs"), 0), "host_name"), "host");
    assert_int_equal(
        run("warpgauge pin --db h.db 1 && warpgauge pin --db t.db --clear && ! cmp h.db before")
            .status,
        0);
    assert_string_equal(text_of(json_array_get(history_list("", "runs"), 0), "host_name"), "host");
    a_history_keeps_its_runs_verdicts_pin_and_acceptance(NULL);
    a_tuned_history_gives_the_same_ranking_and_header(NULL);
}

TEST(a_history_of_schema_3_opens)
{
    execute_sql("new.db", run("cat " FORMATS "/history-3.sql").out);
    const json_t *c = tool_json(1, "compare --db new.db --branch topic");
    assert_string_equal(text_of(c, "base"), "recent history of main");
    assert_string_equal(text_of(finding(c, "native"), "cause"), "code");
    assert_contains(run("warpgauge history --db new.db -R renamed").out, "GPU-b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_key_or_a_changed_value_is_noticed),
        ON_OLD_FILES(result_files_give_the_same_comparison),
        ON_OLD_FILES(a_history_keeps_its_runs_verdicts_pin_and_acceptance),
        ON_OLD_FILES(a_new_run_goes_on_with_the_stored_rows),
        ON_OLD_FILES(rows_without_a_role_get_one_from_their_name),
        ON_OLD_FILES(a_tuned_history_gives_the_same_ranking_and_header),
        ON_OLD_FILES(the_shipped_suites_and_ranges_select_the_same),
        ON_OLD_FILES(every_option_is_still_accepted),
        ON_OLD_FILES(an_old_history_is_read_as_it_is_and_upgraded_by_the_first_write),
        ON_OLD_FILES(a_history_of_schema_3_opens),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
