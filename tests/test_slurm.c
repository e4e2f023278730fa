/* Against a real Slurm of one node, which the test starts and stops. */
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/nights.h"
#include "support/test.h"

/* Text that would run, or break, if it ever met a shell unquoted. */
#define ON_SLURM "run s.yaml --db h.db --slurm --num-shards 3 --work 'it'\\''s $(touch ran) here'"

static pid_t cluster;

static int free_port(int *socket_to_close)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    *socket_to_close = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(*socket_to_close, (struct sockaddr *)&address, length), 0);
    assert_int_equal(getsockname(*socket_to_close, (struct sockaddr *)&address, &length), 0);
    return ntohs(address.sin_port);
}

static int start_cluster(void **state)
{
    if (open_test_folder(state) != 0)
        return -1;
    if (run("PATH=$PATH:/usr/sbin; for p in munged slurmctld slurmd sbatch; do command -v $p || "
            "exit; done")
            .status != 0)
        return 0;
    int sockets[2];
    char text[4200];
    const int controller_port = free_port(&sockets[0]);
    snprintf(text, sizeof text,
             "exec \"$REPOSITORY/tests/fixtures/one-node-slurm\" %d %d >cluster.log 2>&1",
             controller_port, free_port(&sockets[1]));
    close(sockets[0]);
    close(sockets[1]);
    /* This comes first, since a started command empties the file that holds the output of run. */
    setenv("SLURM_CONF", run("printf %%s \"$PWD/cluster/slurm.conf\"").out, 1);
    cluster = start(text);
    run("for i in $(seq 300); do test -S cluster/munge.socket && sinfo -h -o %%t | grep -x idle && "
        "break; sleep 0.1; done");
    return 0;
}

static int stop_cluster(void **state)
{
    if (cluster) {
        run("scancel --me; for i in $(seq 100); do test -z \"$(squeue -h)\" && break; sleep 0.1; "
            "done");
        kill(cluster, SIGTERM);
        waitpid(cluster, NULL, 0);
    }
    return close_test_folder(state);
}

static void need_cluster(void)
{
    if (!cluster) {
        print_message("this test needs Slurm: slurmctld, slurmd, slurm-client and munge\n");
        skip();
    }
    require(run("sinfo -h").status == 0, "Slurm did not start: %s", read_text("cluster.log"));
    run("rm -f h.db");
}

TEST(shards_are_gathered_into_one_run_and_suspects_confirmed)
{
    need_cluster();
    write_scripted_suite("GPU_US=100; echo $SLURM_ARRAY_TASK_ID >>\"$here/tasks\"\n", "");
    assert_int_equal(verdict_count(tool_json(0, ON_SLURM), "new"), 8);
    assert_string_equal(run("sort tasks").out, "0\n1\n2\n");
    assert_int_equal(json_array_size(history_list("", "runs")), 1);

    write_scripted_suite("GPU_US=150,100\n", "confirm: 2\n");
    const json_t *c = tool_json(1, ON_SLURM " --slurm-option='--comment=$(touch ran)'");
    assert_int_equal(verdict_count(c, "slower"), 4);
    assert_near(number_of(finding(c, ",10,native"), "new_count"), 3, 0);
    assert_string_equal(run("find . -name ran -o -name 'it*'").out, "");
}

TEST(a_cancelled_shard_is_named_and_resume_submits_only_it)
{
    need_cluster();
    write_scripted_suite(
        "[ $SLURM_ARRAY_TASK_ID != 1 ] || { scancel ${SLURM_ARRAY_JOB_ID}_1; sleep 60; }\n", "");
    const outcome partial = run("warpgauge " ON_SLURM);
    assert_int_equal(partial.status, 3);
    assert_contains(partial.err, "shard 1 was lost, with 2 rows");
    assert_contains(partial.out, "2 missing, 6 new");

    write_text("script", "\n");
    assert_int_equal(verdict_count(tool_json(0, ON_SLURM " --resume"), "new"), 8);
    assert_int_equal(count_calls(), 4);
    assert_int_equal(json_array_size(history_list("", "runs")), 1);
}

TEST(an_interrupted_run_cancels_its_job)
{
    need_cluster();
    write_scripted_suite("", "");
    const outcome ended = run(": >log; warpgauge " ON_SLURM " --slurm-option=--hold 2>log &"
                              "until grep -q Submitted log || ! kill -0 $!; do sleep 0.1; done; "
                              "squeue -h -t pending; kill $!; wait $!");
    assert_int_equal(ended.status, 128 + SIGTERM);
    assert_contains(ended.out, "JobHeld");
    assert_string_equal(run("squeue -h -t pending").out, "");
}

TEST(a_job_that_slurm_refuses_gives_slurms_reason)
{
    need_cluster();
    write_scripted_suite("", "");
    assert_refused(run("warpgauge " ON_SLURM " --slurm-option=--partition=none"), 3,
                   "nvalid partition");
    /* A GPU build asks for a GPU, and this cluster has none. */
    run("sed -i 's/host back end/cuda back end/' bench_moody");
    assert_refused(run("warpgauge " ON_SLURM), 3, "gres");
    assert_int_equal(count_calls(), 0);
}

TEST(tuning_shards_are_merged_and_resume_from_the_store)
{
    need_cluster();
    write_ranges("256,512,128,100", "32768:49152:8192");
#define TUNE_ON_SLURM                                                                              \
    "tune r.yaml --db h.db --search=brute --slurm --num-shards 3 --work 'a $(touch ran)'"
    const json_t *search =
        json_array_get(json_object_get(tool_json(0, TUNE_ON_SLURM " --top 20"), "searches"), 0);
    assert_int_equal(json_array_size(json_object_get(search, "variants")), 6);
    assert_int_equal(json_array_size(json_object_get(search, "failures")), 6);
    assert_string_equal(text_of(json_array_get(json_object_get(search, "variants"), 0), "label"),
                        "tpb_512.tile_49152");

    run("rm -r a*/slurm-*");
    tool_json(0, TUNE_ON_SLURM);
    assert_int_equal(count_of(run("cat a*/slurm-*/*.log").out, ": 0 variants in"), 3);
    assert_refused(run("FAULTY_BASE=1 warpgauge " TUNE_ON_SLURM), 3, "a shard failed");
    assert_string_equal(run("find . -name ran -o -name 'shard*.db'").out, "");
}

TEST(slurm_is_not_used_where_it_cannot_be)
{
    write_scripted_suite("", "");
    assert_refused(run("warpgauge " ON_SLURM " --run-shard 1"), 2, "drop --run-shard");
    assert_refused(run("warpgauge run s.yaml --slurm --work 100%%"), 2, "choose a plainer --work");
    assert_refused(run("w=$(command -v warpgauge); printf 'benchmarks: scan' >t.yaml; PATH=/none "
                       "$w run t.yaml --slurm"),
                   3, "cannot run sbatch");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_are_gathered_into_one_run_and_suspects_confirmed),
        cmocka_unit_test(a_cancelled_shard_is_named_and_resume_submits_only_it),
        cmocka_unit_test(an_interrupted_run_cancels_its_job),
        cmocka_unit_test(a_job_that_slurm_refuses_gives_slurms_reason),
        cmocka_unit_test(tuning_shards_are_merged_and_resume_from_the_store),
        cmocka_unit_test(slurm_is_not_used_where_it_cannot_be),
    };
    return cmocka_run_group_tests(tests, start_cluster, stop_cluster);
}
