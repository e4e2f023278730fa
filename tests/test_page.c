/* The HTML report, driven in Chromium with no network. With SCREENSHOTS=FOLDER in the environment,
 * it leaves pictures of the pages there. */
#include <stdio.h>

#include "support/browser.h"
#include "support/nights.h"
#include "support/test.h"

#define HOSTILE "</script><img/src/onerror&document.title++><!--"

enum { DESKTOP = 1280, PHONE = 390, NIGHTS = 30, ACCEPTED_NIGHT = 20 };

#define assert_page(expression, expected) assert_string_equal(evaluate(expression), expected)
#define assert_runs(...)                                                                           \
    do {                                                                                           \
        const outcome ended = run(__VA_ARGS__);                                                    \
        require(ended.status == 0, "%s", ended.err);                                               \
    } while (0)

#define NAMES "text('tr.row .name button')"
#define HEADLINE "`${$('#banner')[0].className} ${text('#headline')}`"
#define OPEN_ROWS "text('[aria-expanded=true]')"

/* Nothing is wider than the screen, and no figure is hidden or cut. */
#define FITS                                                                                       \
    "document.documentElement.scrollWidth <= innerWidth && $('td.figure').length > 0 &&"           \
    " $('td.figure').every(e => e.offsetWidth > 0 && e.scrollWidth <= e.clientWidth &&"            \
    " e.getBoundingClientRect().right <= innerWidth)"

/* A month on one GPU with something of everything. The driver changes when `worse` does. */
static void store_month(void)
{
    for (int night = 1; night <= NIGHTS; ++night) {
        char path[32];
        char rows[256];
        snprintf(path, sizeof path, "night-%02d.json", night);
        snprintf(rows, sizeof rows,
                 "calm=100 stepped=%d worse=%d drifting=%d meant=%d spiked=%d bad=%s%s " HOSTILE
                 "=7",
                 night < 5 ? 100 : 80, night < NIGHTS - 1 ? 100 : 125,
                 1000 + 4 * (night < 12 ? night : 12), night < ACCEPTED_NIGHT ? 200 : 220,
                 night == NIGHTS - 1 ? 360 : 300, night == 7 || night == NIGHTS ? "failed" : "50",
                 night < ACCEPTED_NIGHT ? " gone=9" : "");
        write_results(path, night, rows);
    }
    assert_runs("sed -i 's/\"device_name/\"driver\": \"580\", &/' night-*.json &&"
                "sed -i 's/\"580\"/\"<i>590\"/' night-29.json night-30.json &&"
                "warpgauge import --db month.db night-*.json &&"
                "warpgauge accept --db month.db 20 -R 'meant|gone' --note 'safer " HOSTILE "' &&"
                "warpgauge report --db month.db -o month.html");
}

/* One run with no axis called `elements`. Native takes half of vendor's time, and twice the
 * floor's.
 */
static void store_sweep(void)
{
    static const char *const impls[] = {"copy", "native", "vendor"};
    static const int powers[] = {2, 16, 24};
    json_t *rows = json_array();
    for (size_t i = 0; i < 2 * WG_LENGTH(impls) * WG_LENGTH(powers); ++i) {
        const int power = powers[i / 3 % 3];
        const int k = i < 9 ? 16 : 24;
        const double time = power * (1 << i % 3);
        json_array_append_new(
            rows, json_pack("{so ss ss s{ss si si} ss sf sf}", "name",
                            json_sprintf("h,int16_t,1 << %d,%d,%s", power, k, impls[i % 3]), "algo",
                            "h", "impl", impls[i % 3], "axes", "input_type", "int16_t", "bins",
                            1 << power, "k", k, "time_unit", "us", "real_time", time,
                            "items_per_second", 1e6 * (1 << power) / time));
    }
    json_t *all = json_pack("{s{si} so}", "context", "warpgauge_schema", 1, "benchmarks", rows);
    assert_int_equal(json_dump_file(all, "sweep.json", 0), 0);
    json_decref(all);
    assert_runs("warpgauge import --db sweep.db sweep.json &&"
                "warpgauge report --db sweep.db -o sweep.html");
}

static int make_reports(void **state)
{
    if (open_test_folder(state) != 0)
        return -1;
    store_month();
    store_sweep();
    return 0;
}

static int close_all(void **state)
{
    close_browser();
    return close_test_folder(state);
}

static int drop_history(void **state)
{
    (void)state;
    return run("rm -f h.db").status;
}

/* `edit` is a script of sed, for what `options` of import cannot say. */
static void store(int night, const char *rows, const char *edit, const char *options)
{
    write_results("n.json", night, rows);
    assert_runs("sed -i '%s' n.json && warpgauge import --db h.db n.json %s", edit, options);
}

static void open_report(const char *options)
{
    assert_runs("warpgauge report --db h.db -o r.html %s", options);
    open_page("r.html", DESKTOP);
}

static const char *search(const char *words)
{
    press("/");
    evaluate("$('#search')[0].select()");
    type_text(words);
    return evaluate(NAMES);
}

TEST(the_page_names_no_other_file)
{
    const char *page = read_text("month.html");
    assert_contains(page, "default-src 'none'");
    assert_int_equal(count_of(page, "://"), count_of(page, "http://www.w3.org/2000/svg"));
    assert_int_equal(count_of(page, "</script>"), 2);
}

TEST(the_first_look_tells_what_moved_and_since_when)
{
    open_page("month.html", DESKTOP);
    take_screenshot("month");
    assert_page(HEADLINE, "failing Failing: 1 failed, 1 slower, 1 drifted");
    assert_page("text('tr.row .verdict')", "failed|slower|drifted|same|same|same|same|same");
    assert_page("text('.move .kind')", "failed|slower|drifted|accepted|step");
    assert_page("text('.move b')", "1 row|1 row, +25.0%|1 row, +4.4%|2 rows, +10.0%|1 row, −20.0%");
    assert_page("text('.move code')", "r29|r30|r28|r29|r1|r12|r19|r20|r4|r5");
    assert_contains(evaluate("text('.move .why')"), "|Accepted at run 20: safer " HOSTILE);
    assert_contains(evaluate(NAMES), "t," HOSTILE ",native");
    assert_page("$('img, i').length", "0");
    assert_page(FITS, "true");

    click("#moves li:nth-child(4) button");
    assert_page(NAMES, "t,meant,native");
    assert_contains(evaluate("text('dd')"), "+10.0% at r20: safer " HOSTILE);
    evaluate("new Promise(done => { addEventListener('hashchange', done); history.back(); })");
    assert_page("$('tr.row').length", "8");
}

TEST(a_slower_row_names_both_revisions_and_what_changed)
{
    open_page("month.html#verdict=slower", DESKTOP);
    assert_page("text('tr.row td').split('|').slice(0, 6).join('|')",
                "slower|t,worse,native|100.0 µs|125.0 µs|+25.0%|r28 → r29");
    assert_page("text('dt').split('|', 3)", "Last good,First bad,Why");
    assert_page("text('dd').split('|', 2)",
                "r28 100.0 µs · run 28 · 2026-01-28,r29 125.0 µs · run 29 · 2026-01-29");
    assert_contains(evaluate("text('.findings')"), "580 to <i>590");
    assert_contains(evaluate("text('.move .why')"), "580 to <i>590");
    assert_contains(run("%s", evaluate("text('.command')")).out, "t,worse,native");
    assert_page("[$('.history .dot').length, $('.history .band')[0].getBBox().height > 1]",
                "30,true");
}

TEST(what_moved_begins_with_the_paired_run_and_cuts_whole_hashes)
{
    store(1, "a=100", "", "");
    store(2, "a=110",
          "s/\"algo/\"paired\": {\"revision\": \"r1\", \"base_seconds\": [1e-4, 1e-4, 1e-4],"
          " \"new_seconds\": [11e-5, 11e-5, 11e-5]}, &/",
          "--revision 0123456789abcdef0123456789abcdef01234567");
    open_report("");
    assert_page("text('.move .why').split(' · ')[0]", "the code changed: paired run against r1");
    assert_page("text('.move code')", "r1|0123456789ab");
}

TEST(a_failure_is_not_drawn_as_a_time)
{
    open_page("month.html", DESKTOP);
    assert_page(OPEN_ROWS, "t,bad,native");
    assert_page("$('.history .trace').map(e => e.points.length)", "6,22");
    assert_page("$('.history .cross')[0].getBBox().y > $('.history .grid')[0].getBBox().y", "true");
    assert_page("[$('.history .dot').length, $('tr.row .spark')[0].querySelector('.dot')]", "28,");
    assert_page("text('tr.row:first-child .figure')", "50.00 µs|–|–");
    assert_page("text('.readout')", "failed · run 30 · r30 · 2026-01-30 02:00 UTC · main");
}

TEST(a_row_that_has_always_failed_is_not_put_down_to_last_night)
{
    for (int night = 1; night <= 3; ++night)
        store(night, night < 3 ? "a=failed b=100" : "a=failed b=failed", "", "");
    open_report("");
    assert_page("text('.move .when')", "r2 → r3 2026-01-03|at r1 2026-01-01");
    assert_page(OPEN_ROWS " + '|' + text('td.since')", "t,b,native|r2 → r3|r1");
}

TEST(the_keyboard_reaches_everything_and_the_address_keeps_it)
{
    open_page("month.html#row=", DESKTOP);
    assert_page(OPEN_ROWS, "");
    for (int tabs = 0; strcmp(evaluate("document.activeElement.id"), "sort-latest") != 0; ++tabs) {
        require(tabs < 30, "%s", "Tab does not reach the heading");
        press("Tab");
    }
    press("Enter");
    assert_page("text('tr.row [data-title=Latest]').replaceAll(' µs', '')",
                "1.048 ms|300.0|220.0|125.0|100.0|80.00|7.000|–");
    press(" ");
    assert_page("text('tr.row [data-title=Latest]').replaceAll(' µs', '')",
                "7.000|80.00|100.0|125.0|220.0|300.0|1.048 ms|–");
    for (int tabs = 0; tabs < 4; ++tabs)
        press("Tab");
    press("Enter");
    press("Tab");
    press("Home");
    press("ArrowRight");
    assert_page("text('.readout')", "100.0 µs · run 2 · r2 · 2026-01-02 02:00 UTC · main");
    assert_page("location.hash", "#sort=latest&row=t%2Cstepped%2Cnative");

    open_page("month.html#sort=latest&row=t%2Cstepped%2Cnative", DESKTOP);
    assert_page(OPEN_ROWS " + '|' + text('[aria-sort=ascending]')", "t,stepped,native|Latest");
    assert_contains(evaluate("text('.history text')"), "step −20.0%");
    open_page("sweep.html#row=h,int16_t,1+<<+24,24,vendor", DESKTOP);
    assert_page(OPEN_ROWS, "h,int16_t,1 << 24,24,vendor");
    open_page("month.html#timeline=9&sort=-x&verdict=constructor&move=x&axis=y&row=z", DESKTOP);
    click("#clear");
    assert_page("$('tr.row').length", "8");
}

TEST(the_search_knows_numbers_and_the_counts_follow_it)
{
    static const char *const cases[][2] = {
        {"native 2^24", "h,int16_t,1 << 24,16,native|h,int16_t,1 << 24,24,native"},
        {"NATIVE 1 << 16", "h,int16_t,1 << 16,16,native|h,int16_t,1 << 16,24,native"},
        {"65536 24 copy", "h,int16_t,1 << 16,24,copy"},
        {"1<<2 k=16 -copy -vendor", "h,int16_t,1 << 2,16,native"},
        {"h,int16_t,1 << 2,24,copy/manual_time", "h,int16_t,1 << 2,24,copy"},
        {"2^20", ""}};
    open_page("sweep.html", DESKTOP);
    for (size_t i = 0; i < WG_LENGTH(cases); ++i)
        assert_string_equal(search(cases[i][0]), cases[i][1]);

    open_page("month.html", DESKTOP);
    search("worse");
    assert_page("text('#verdicts button') + '|' + text('.move .kind')", "1 slower|slower");
    search("-worse");
    click("#only-drifted");
    assert_page("text('#verdicts button')", "1 failed|1 drifted|1 accepted|6 same");
    assert_page(NAMES " + location.hash", "t,drifting,native#search=-worse&verdict=drifted");
}

TEST(speed_ups_floors_and_plots_need_no_axis_called_elements)
{
    open_page("sweep.html#search=2^16+k=16", DESKTOP);
    take_screenshot("sweep");
    assert_page("text('[data-title=Speed-up]') + ' ' + text('[data-title=\"Of floor\"]')",
                "–|2.00×|– –|50%|25%");
    assert_page("text('figcaption') + '|' + text('#plots .legend span')",
                "h int16_t k 16|items/s|● native|● vendor|● copy (floor)");
    assert_page("text('figure g.native .dot')",
                "native · 4 · 1M|native · 2^16 · 2.05G|native · 2^24 · 350G");
    open_page("sweep.html#search=2^16&axis=k&metric=speedup", DESKTOP);
    assert_page("text('figcaption') + '|' + text('figure .dot')",
                "h int16_t bins 2^16|native · 16 · 2.00×|native · 24 · 2.00×");
}

TEST(other_programs_rows_are_plotted_by_the_numbers_in_their_names)
{
    write_text("g.json", "{\"context\": {}, \"benchmarks\": ["
                         "{\"name\": \"BM_a/8\", \"real_time\": 1, \"time_unit\": \"us\"},"
                         "{\"name\": \"BM_a/64\", \"real_time\": 5, \"time_unit\": \"us\"},"
                         "{\"name\": \"BM_b\", \"real_time\": 5, \"time_unit\": \"us\"}]}");
    assert_runs("warpgauge import --db h.db g.json");
    open_report("");
    assert_page("text('figcaption b') + '|' + text('figure .dot')",
                "BM_a|8 · 1.00 µs|64 · 5.00 µs");
    assert_string_equal(search("2^6"), "BM_a/64");
    assert_page("text('.readout').split(' · ', 2)", "5.000 µs,run 1");
}

/* The roles are the rows' own: here "copy" is a baseline, and "bound" the floor. */
TEST(each_of_several_baselines_has_its_own_line)
{
    assert_runs("GPU_US=2 bench_scripted --benchmark_min_time=1x -a elements=2^10,2^12 "
                "-a impl=all,copy --benchmark_format=json | sed 's/copy/bound/g; s/other/copy/g' "
                ">all.json && warpgauge import --db h.db all.json");
    open_report("");
    assert_page("text('.legend span')", "items/s|● native|● copy|● vendor|● bound (floor)");
    assert_page("new Set($('figure .trace').map(e => getComputedStyle(e).color)).size", "4");
}

TEST(the_headline_is_the_worst_of_all_devices_and_timing_modes)
{
    store(1, "a=100", "", "");
    open_report("");
    assert_page(HEADLINE, "warning Warning: all rows are new, so nothing was judged");
    store(9, "a=100", "", "");
    open_report("");
    assert_page(HEADLINE, "passing Passing: no regressions");
    store(2, "a=100", "s/cold_l2/warm_l2/", "");
    store(3, "a=150", "s/cold_l2/warm_l2/", "");
    store(4, "a=100", "", "--device-name '<i>B'");
    open_report("");
    take_screenshot("devices");
    assert_page(HEADLINE " + '|' + text('#where')",
                "failing Failing: 1 slower|On GPU A · warm_l2,held_stream.");
    assert_page("text('.timeline b') + ' ' + text('.state').replace(/:[^|]*/g, '')",
                "GPU A|<i>B|GPU A failing|warning|passing");
    assert_page("text('td.since')", "r2 → r3");
    click(".timeline.passing");
    assert_page("text('tr.row .verdict') + '|' + " HEADLINE, "same|failing Failing: 1 slower");
    assert_page("new URLSearchParams(location.hash.slice(1)).get('timeline')",
                "GPU A · cold_l2,held_stream");
    open_page("r.html", PHONE);
    assert_contains(evaluate("$('.timeline.failing')[0].innerText"), "6 days behind");
}

TEST(a_night_that_was_not_judged_in_full_is_not_green)
{
    store(1, "a=100 b=100", "", "");
    store(2, "a=100 b=100", "s/^{/{\"outcome\": \"aborted\", /", "");
    open_report("");
    assert_page(HEADLINE, "failing Failing: run 2 was aborted");
    store(3, "a=100", "", "");
    open_report("");
    assert_page(HEADLINE " + '|' + text('td.since')", "warning Warning: 1 missing|r2 → r3|");
    store(4, "c=100", "", "");
    open_report("");
    assert_page(HEADLINE, "failing Failing: no row of run 4 matches the history, 2 missing");
    assert_runs("warpgauge accept --db h.db");
    store(5, "c=100", "", "");
    store(5, "d=100", "", "--program other");
    open_report("");
    assert_page(HEADLINE, "warning Warning: nothing of run 6 could be compared");
}

TEST(a_change_that_was_accepted_last_night_shows_with_its_note)
{
    store(1, "a=100 b=100", "", "");
    store(2, "a=100 b=130", "", "");
    assert_runs("warpgauge accept --db h.db --note 'one more pass'");
    open_report("");
    assert_page(HEADLINE, "passing Passing: no regressions");
    assert_page("text('tr.row .verdict') + '|' + text('tr.row .note')",
                "accepted|same|accepted +30.0%: one more pass");
    assert_page("text('.move .why')", "Accepted at run 2: one more pass");
}

#define ON(host) "s/\"device_name/\"host_name\": \"" host "\", &/"

TEST(branches_and_machines_are_shown)
{
    store(1, "a=100", ON("east"), "");
    store(2, "a=104", ON("west"), "");
    store(3, "a=150", ON("west"), "--branch topic");
    store(4, "a=100", ON("east"), "");
    /* A shard of this run was on the other machine. */
    store(5, "a=104", ON("east") "; s/\"algo/\"host_name\": \"west\", &/", "");
    open_report("");
    assert_page(HEADLINE " + '|' + text('#where')",
                "passing Passing: no regressions|In 1 row. Failing on other branches: topic.");
    assert_page(
        "text('.detail .legend span') + ' ' + $('.history .trace').map(e => e.points.length)",
        "● east|● west 2,2");
    assert_page("text('.readout').split(' · ').at(-1) + '|' + text('#run-summary')",
                "west|4 runs · 3 on east · 1 on west");
    click(".timeline.failing");
    take_screenshot("branch");
    assert_page("text('dd').split('|')[0]", "r2 104.0 µs · run 2 · 2026-01-02 · main · west");
    assert_page("text('[data-title=Branch]')", "topic|main|main");
    open_report("--branch topic");
    assert_page(HEADLINE, "failing Failing: 1 slower");
}

/* The step is on the main line after the change's only run, and the pin is older than what is
 * drawn.
 */
TEST(a_change_is_drawn_with_a_little_of_its_base_branch)
{
    for (int night = 1; night <= 70; ++night) {
        char path[32];
        snprintf(path, sizeof path, "base-%02d.json", night);
        write_results(path, night, night <= 65 ? "a=100" : "a=80");
    }
    assert_runs("warpgauge import --db h.db base-*.json && warpgauge pin --db h.db 2");
    store(65, "a=120", "s/^{/{\"warpgauge_run\": {\"base_branch\": \"main\"}, /",
          "--branch change --revision mine");
    open_report("--branch change");
    assert_page("text('#run-summary') + '|' + text('.move .kind') + '|' + text('td.since')",
                "61 runs · 5 older ones are not drawn|slower|r65 → mine");
    assert_contains(evaluate("text('#subtitle')"), "judged by main · the baseline is run 2");
    open_report("--branch change --baseline r70");
    assert_page("text('tr.row [data-title=Change]') + '|' + text('td.since')", "+50.0%|r70 → mine");
}

/* Each row went bad on another night, so findings for all would need every run. */
TEST(findings_are_bounded_and_an_unreadable_old_run_costs_only_them)
{
    for (int night = 1; night <= 15; ++night) {
        char rows[256] = "calm=1";
        for (int row = 2; row <= 15; ++row)
            wg_append(rows, sizeof rows, " r%d=%s", row, night < row ? "1" : "failed");
        store(night, rows, "", "");
    }
    execute_sql("h.db", "UPDATE documents SET json = '' WHERE run = 1");
    open_report("");
    evaluate("$('[aria-expanded=false]').forEach(e => e.click())");
    assert_page("$('dt').filter(e => e.textContent == 'Last good').length", "14");
    assert_page("$('.findings').length", "12");
    assert_contains(evaluate("text('.findings')"), "run 1 cannot be read");
}

TEST(a_phone_shows_every_number)
{
    open_page("month.html", PHONE);
    take_screenshot("month-phone");
    assert_page(FITS, "true");
    assert_page("$('.history')[0].getScreenCTM().a > 0.95", "true");
    click("#sort-change");
    click("tr.row .figure");
    assert_page(OPEN_ROWS, "t,worse,native");
    assert_page(FITS, "true");
    open_page("sweep.html", PHONE);
    take_screenshot("sweep-phone");
    assert_page(FITS, "true");
}

TEST(tuning_shows_its_scores_with_runs_or_without)
{
    write_ranges("256,512,128", "32768,49152");
    store(1, "a=100", "", "");
    for (int is_alone = 0; is_alone < 2; ++is_alone) {
        assert_runs("warpgauge tune r.yaml --search=brute --db %s --report r.html",
                    is_alone ? "alone.db" : "h.db");
        open_page("r.html", is_alone ? PHONE : DESKTOP);
        take_screenshot(is_alone ? "tuning-phone" : "tuning");
        assert_page("$('#runs')[0].hidden", is_alone ? "true" : "false");
        assert_page("[text('summary .faster'), text('#tuning figcaption b'),"
                    " $('#tuning .trace')[0].points.length, text('#tuning .failed')]",
                    "1.320× base,threads|tile_bytes,2,wrong|wrong");
        assert_page("text('#tuning tbody tr:first-child td')",
                    "confirmed|tpb_512.tile_49152|1.320|1.320|1.320");
        assert_page("text('#tuning summary').includes('99% interval: 1.320 to 1.320')", "true");
        assert_page(FITS, "true");
        click("summary");
        assert_page("$('#tuning table')[0].checkVisibility()", "false");
    }
}

#define WITH_NEW_HISTORY(test) cmocka_unit_test_setup(test, drop_history)

TEST(a_row_without_a_check_is_marked)
{
    store(1, "calm=100", "s/\"time_unit/\"verified\": null, &/", "");
    open_report("");
    assert_contains(evaluate("text('#where')"), "Unverified, for want of a check: 1 row.");
    assert_contains(evaluate("text('tr.row .note')"), "unverified");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_names_no_other_file),
        cmocka_unit_test(the_first_look_tells_what_moved_and_since_when),
        cmocka_unit_test(a_slower_row_names_both_revisions_and_what_changed),
        WITH_NEW_HISTORY(what_moved_begins_with_the_paired_run_and_cuts_whole_hashes),
        cmocka_unit_test(a_failure_is_not_drawn_as_a_time),
        WITH_NEW_HISTORY(a_row_that_has_always_failed_is_not_put_down_to_last_night),
        cmocka_unit_test(the_keyboard_reaches_everything_and_the_address_keeps_it),
        cmocka_unit_test(the_search_knows_numbers_and_the_counts_follow_it),
        cmocka_unit_test(speed_ups_floors_and_plots_need_no_axis_called_elements),
        WITH_NEW_HISTORY(other_programs_rows_are_plotted_by_the_numbers_in_their_names),
        WITH_NEW_HISTORY(each_of_several_baselines_has_its_own_line),
        WITH_NEW_HISTORY(the_headline_is_the_worst_of_all_devices_and_timing_modes),
        WITH_NEW_HISTORY(a_night_that_was_not_judged_in_full_is_not_green),
        WITH_NEW_HISTORY(a_change_that_was_accepted_last_night_shows_with_its_note),
        WITH_NEW_HISTORY(branches_and_machines_are_shown),
        WITH_NEW_HISTORY(a_change_is_drawn_with_a_little_of_its_base_branch),
        WITH_NEW_HISTORY(findings_are_bounded_and_an_unreadable_old_run_costs_only_them),
        cmocka_unit_test(a_phone_shows_every_number),
        WITH_NEW_HISTORY(tuning_shows_its_scores_with_runs_or_without),
        WITH_NEW_HISTORY(a_row_without_a_check_is_marked),
    };
    return cmocka_run_group_tests(tests, make_reports, close_all);
}
