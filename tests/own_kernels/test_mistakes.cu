/* What the emulator makes of a user's mistakes. It takes a lambda for a kernel. */
#include <sys/wait.h>
#include <unistd.h>

#include "on_device.h"

WG_EXTERN_SHARED(unsigned, words);

/* The emulator must also serve the next launch. */
template <class Kernel>
static void assert_refused(const char *cause, const wg_grid &grid, Kernel kernel)
{
    const wg_error error = wg_launch(kernel, grid, nullptr);
    require(error, "no error about %s", cause);
    assert_contains(error, cause);
    int counted = 0;
    launch([&] { counted = __syncthreads_count(1); }, {2, 70});
    assert_int_equal(counted, 70);
}

TEST(lanes_that_cannot_meet_are_an_error)
{
    assert_refused("leaves it out", {1, 4}, [] { __syncwarp(7); });
    assert_refused("different masks", {1, 4}, [] { __syncwarp(lane() ? 15 : 3); });
    assert_refused("different warp functions", {1, 4},
                   [] { return lane() ? __any_sync(15, 1) : __all_sync(15, 1); });
    assert_refused("is at __syncthreads", {1, 4}, [] {
        if (lane())
            __syncwarp();
        __syncthreads();
    });
    for (const int width : {0, 3, 2 * warpSize})
        assert_refused("power of two", {1, 4}, [=] { __shfl_sync(15, 1, 0, width); });
    if (warpSize == 64)
        assert_refused("WG_ALL_LANES", {1, 64}, [] { __syncwarp(0xffffffff); });
}

TEST(other_undefined_steps_are_errors)
{
    assert_refused("different calls of __syncthreads", {1, 128}, [] {
        if (threadIdx.x < 64)
            __syncthreads();
        __syncthreads();
    });
    assert_refused("beyond the dynamic shared", {1, 9, 32}, [] { words[threadIdx.x] = 0; });
    assert_refused("not aligned", {1, 1, 32},
                   [] { atomicAdd(reinterpret_cast<unsigned long long *>(words + 1), 1); });
    assert_refused("__trap", {3, 64}, [] { __trap(); });
    assert_refused("cannot launch", {1, 1}, [] { wg_launch([] {}, 1, 1, nullptr); });
}

TEST(a_launch_keeps_to_the_limits)
{
    const auto kernel = [] { __trap(); };
    assert_refused("2^31", {1ULL << 32, 1}, kernel);
    assert_refused("65535", {dim3(1, 65536), 1}, kernel);
    assert_refused("2^32", {dim3(1 << 16, 1 << 15, 2), 1}, kernel);
    assert_refused("1024 threads", {1, 0}, kernel);
    assert_refused("1024 threads", {1, -1}, kernel);
    assert_refused("1024 threads", {1, dim3(32, 33)}, kernel);
    assert_refused("64 along z", {1, dim3(1, 1, 65)}, kernel);
    assert_refused("shared memory", {1, 1, 65537}, kernel);
    assert_null(wg_launch(kernel, dim3(4, 0), 32, nullptr));
}

TEST(what_is_undefined_reads_as_poison)
{
    unsigned seen[3] = {};
    launch([&] { seen[0] = __shfl_sync(WG_ALL_LANES, 1U, 5); }, {1, 5});
    launch([&] { seen[1] = lane() < 2 ? __shfl_sync(3, 1U, 2) : seen[1]; }, {1, 5});
    launch([&] { seen[2] = atomicExch(words, 1); }, {2, 1, 4});
    for (const unsigned word : seen)
        assert_int_equal(word, 0xCDCDCDCD);
}

TEST(active_lanes_are_those_at_the_same_line)
{
    wg_lane_mask inside[6] = {}, after[6] = {};
    launch(
        [&] {
            if (lane() % 3)
                inside[lane()] = __activemask();
            after[lane()] = __activemask();
        },
        {1, 6});
    for (unsigned i = 0; i < 6; ++i)
        assert_true(inside[i] == (i % 3 ? 0x36 : 0) && after[i] == 0x3F);
}

TEST(a_warp_that_votes_on_a_flag_lets_the_others_set_it)
{
    volatile unsigned turn = 0;
    launch(
        [&] {
            const unsigned own = 3 - threadIdx.x / wave_width();
            while (!__any_sync(WG_ALL_LANES, turn == own))
                continue;
            turn = own + 1;
        },
        {1, 4 * device.wave_width});
    assert_int_equal(turn, 4);
}

TEST(a_thread_has_room_for_as_much_local_memory_as_on_a_gpu)
{
    int intact = 0;
    launch(
        [&] {
            volatile unsigned local[128 << 10];
            std::fill(std::begin(local), std::end(local), threadIdx.x);
            __syncthreads();
            intact += std::count(std::begin(local), std::end(local), threadIdx.x) == 128 << 10;
        },
        {1, 3});
    assert_int_equal(intact, 3);
}

TEST(a_block_that_never_ends_is_reported)
{
    int flag = 0;
    setenv("WARPGAUGE_BLOCK_TIMEOUT", "soon", 1);
    assert_contains(wg_launch([] {}, 1, 1, nullptr), "number of seconds");
    setenv("WARPGAUGE_BLOCK_TIMEOUT", "0.2", 1);
    assert_refused("later block", {2, 1}, [&] {
        atomicAdd(&flag, 1);
        while (atomicAdd(&flag, 0) < 2)
            continue;
    });

    /* This one never comes back to the scheduler. */
    const pid_t child = fork();
    if (child == 0) {
        const volatile bool is_set = false;
        wg_launch(
            [&] {
                while (!is_set)
                    continue;
            },
            1, 1, nullptr);
        _exit(0);
    }
    unsetenv("WARPGAUGE_BLOCK_TIMEOUT");
    int status = 0;
    assert_true(waitpid(child, &status, 0) == child && WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 1);
}

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(lanes_that_cannot_meet_are_an_error),
        cmocka_unit_test(other_undefined_steps_are_errors),
        cmocka_unit_test(a_launch_keeps_to_the_limits),
        cmocka_unit_test(what_is_undefined_reads_as_poison),
        cmocka_unit_test(active_lanes_are_those_at_the_same_line),
        cmocka_unit_test(a_warp_that_votes_on_a_flag_lets_the_others_set_it),
        cmocka_unit_test(a_thread_has_room_for_as_much_local_memory_as_on_a_gpu),
        cmocka_unit_test(a_block_that_never_ends_is_reported),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
