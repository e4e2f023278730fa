/* The verdict of `make check-kernels`, on reports such as ptxas writes. */
#include <stdio.h>

#include "support/program.h"
#include "support/test.h"

#define MANGLED_SCAN "_ZN2wg14scan_streamingIjNS_3addEEEvv"
#define MANGLED_OTHER "_ZN2wg12_GLOBAL__N_15otherIjEEvv"

static outcome judged(const char *kernel, int stack_bytes)
{
    char report[1024];
    snprintf(report, sizeof report,
             "ptxas info    : Compiling entry function '%s' for 'sm_80'\n"
             "ptxas info    : Function properties for %s\n"
             "    %d bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
             "ptxas info    : Used 40 registers, used 1 barriers\n",
             kernel, kernel, stack_bytes);
    write_text("a report", report);
    return run("\"$REPOSITORY/scripts/check-nvidia-resources\" 'a report'");
}

TEST(only_a_listed_kernel_may_have_a_stack_and_only_so_much)
{
    assert_int_equal(judged(MANGLED_OTHER, 0).status, 0);
    assert_contains(judged(MANGLED_OTHER, 0).out, "sm_80: 1 kernels, at most 40 vector registers");
    assert_int_equal(judged(MANGLED_OTHER, 8).status, 1);
    assert_contains(judged(MANGLED_OTHER, 8).out, "other<unsigned int>: 8 bytes stack frame");
    assert_int_equal(judged(MANGLED_SCAN, 8).status, 0);
    assert_int_equal(judged(MANGLED_SCAN, 1000).status, 1);
}

TEST(an_allowance_is_for_one_vendor)
{
    assert_int_equal(run("printf 'gfx942\\twg::scan_streaming<int>\\t40\\t8\\tspills\\n' | "
                         "\"$REPOSITORY/scripts/judge-spills\"")
                         .status,
                     1);
}

TEST(a_report_without_kernels_fails)
{
    const outcome ran = run("\"$REPOSITORY/scripts/check-nvidia-resources\" /dev/null");
    assert_int_equal(ran.status, 1);
    assert_contains(ran.out, "no kernels");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_listed_kernel_may_have_a_stack_and_only_so_much),
        cmocka_unit_test(an_allowance_is_for_one_vendor),
        cmocka_unit_test(a_report_without_kernels_fails),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
