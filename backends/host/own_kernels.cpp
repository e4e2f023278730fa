/* The emulator's side of warpgauge/runtime.h, which runs kernels that users write. */
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include <warpgauge/impl.h>

#include "emulator.h"
#include "include/warpgauge/runtime.h"
#include "launch_shape.h"
#include "warp_calls.h"
#include "watchdog.h"

/* Twice what a block may have, so that a write beyond that is found too. */
constexpr size_t SHARED_ARENA_BYTES = 128 << 10;

alignas(1024) __thread unsigned char wg_emulated_shared[SHARED_ARENA_BYTES];
wg_emulated_place wg_emulated_now;
int wg_emulated_wave_width = wg::MIN_WAVE_WIDTH;

namespace wg
{
namespace
{

/* A thread that polls less often than this runs on undisturbed. */
constexpr uint32_t POLLS_BEFORE_PAUSE = 64;

struct barrier {
    int line;
    wg_emulated_votes votes;
};

struct own_kernel {
    void (*body)(const void *closure);
    const void *closure;
    size_t shared_bytes;
    uint32_t started_blocks;
    /* Threads still read the votes of one barrier while others come to the next. */
    barrier barriers[2];
    uint32_t open_barrier;
    uint32_t polls; /* since the running thread got its turn */
};

/* Guards `running`, the public variables and the watchdog. */
std::mutex launch_mutex;
own_kernel running;
thread_local bool is_in_kernel;

wg_emulated_triple position(uint32_t index, wg_emulated_triple size)
{
    if (index < size.x)
        return {index, 0, 0};
    return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

/* Whenever a thread starts or goes on. */
void take_turn()
{
    wg_emulated_now.thread_index = position(wg_running_thread, wg_emulated_now.block_threads);
    running.polls = 0;
    if (wg_error overdue = watchdog::verdict())
        wg_emulate_failure(overdue);
}

void run_thread(const void * /*closure*/)
{
    if (wg_running_block->index == running.started_blocks) {
        wg_emulated_now.block_index =
            position(running.started_blocks++, wg_emulated_now.grid_blocks);
        memset(wg_emulated_shared, WG_EMULATED_POISON, running.shared_bytes);
        watchdog::begin_block();
    }
    take_turn();
    running.body(running.closure);
}

/* A program that launches without the harness has not opened the back end. */
wg_error choose_wave_width()
{
    const char *width = getenv("WARPGAUGE_WAVE_WIDTH");
    if (width && strcmp(width, "32") != 0 && strcmp(width, "64") != 0)
        return "WARPGAUGE_WAVE_WIDTH must be 32 or 64";
    if (width && width[0] == '6' && wg_emulated.wave_width != WG_MAX_WAVE_WIDTH)
        wg_emulated.wave_width = WG_MAX_WAVE_WIDTH;
    wg_emulated_wave_width = static_cast<int>(wg_emulated.wave_width);
    return nullptr;
}

wg_error run_watched(const wg_emulated_launch &launch)
{
    watchdog watching;
    if (wg_error error = watching.start())
        return error;
    unsigned char *unused = wg_emulated_shared + running.shared_bytes;
    const size_t unused_bytes = SHARED_ARENA_BYTES - running.shared_bytes;
    memset(unused, WG_EMULATED_POISON, unused_bytes);
    is_in_kernel = true;
    const wg_error error = wg_emulate(&launch);
    is_in_kernel = false;
    if (*unused != WG_EMULATED_POISON || memcmp(unused, unused + 1, unused_bytes - 1) != 0)
        return "a kernel wrote beyond the dynamic shared memory that its launch asked for";
    return error;
}

/* More than UINT32_MAX if it does not fit. */
uint64_t volume(wg_emulated_triple size)
{
    return std::min(uint64_t{size.x} * size.y, uint64_t{1} << 32) * size.z;
}

} // namespace
} // namespace wg

using namespace wg;

wg_error wg_emulate_grid(void (*kernel)(void), wg_emulated_triple blocks,
                         wg_emulated_triple threads, size_t shared_bytes,
                         void (*body)(const void *closure), const void *closure)
{
    if (is_in_kernel)
        wg_emulate_failure("a kernel cannot launch another on the emulator");
    if (volume(blocks) > UINT32_MAX)
        return WG_UNSUPPORTED("more than 2^32 - 1 blocks on the emulator");
    if (volume(threads) > MAX_BLOCK_THREADS)
        return "a block must have 1 to 1024 threads";
    if (shared_bytes > wg_emulated.shared_bytes)
        return "too much shared memory for one block: the emulator has 64 KB";

    const wg_own_shape shape = {{blocks.x, blocks.y, blocks.z}, {threads.x, threads.y, threads.z}};
    wg_emulated_launch launch = {};
    launch.blocks = static_cast<uint32_t>(volume(blocks));
    launch.threads = static_cast<uint32_t>(volume(threads));
    launch.own_shape = &shape;
    launch.body = run_thread;
    launch.kernel = kernel ? kernel : reinterpret_cast<void (*)()>(body);

    const std::lock_guard<std::mutex> lock(launch_mutex);
    if (wg_error error = choose_wave_width())
        return error;
    running = {body, closure, shared_bytes, 0, {}, 0, 0};
    wg_emulated_now = {{}, {}, threads, blocks};
    return run_watched(launch);
}

wg_error wg_emulate_in_turn(uint32_t blocks, uint32_t threads, void (*body)(const void *closure),
                            const void *closure)
{
    return wg_emulate_kernel_in_turn(nullptr, blocks, threads, body, closure);
}

wg_error wg_emulate_kernel_in_turn(void (*kernel)(void), uint32_t blocks, uint32_t threads,
                                   void (*body)(const void *closure), const void *closure)
{
    return wg_emulate_grid(kernel, {blocks, 1, 1}, {threads, 1, 1}, 0, body, closure);
}

wg_emulated_place wg_emulated_here(void)
{
    return wg_emulated_now;
}

void wg_emulated_fail(wg_error error)
{
    if (is_in_kernel)
        wg_emulate_failure(error);
    fprintf(stderr, "warpgauge: %s\n", error);
    abort();
}

wg_emulated_votes wg_emulated_sync_and_vote(bool vote, int line)
{
    if (!is_in_kernel)
        wg_emulated_fail("__syncthreads was called outside a kernel");
    const uint32_t index = running.open_barrier;
    barrier &own = running.barriers[index];
    if (own.votes.threads++ > 0 && own.line != line)
        wg_emulated_fail("the threads of a block wait at different calls of __syncthreads");
    own.line = line;
    own.votes.in_favour += vote;
    wg_emulate_barrier();
    if (running.open_barrier == index)
        running.barriers[running.open_barrier ^= 1] = {};
    take_turn();
    return own.votes;
}

void wg_emulated_sync(void)
{
    wg_emulated_sync_and_vote(false, 0);
}

void wg_emulated_poll(void)
{
    if (is_in_kernel && ++running.polls == POLLS_BEFORE_PAUSE) {
        wg_emulate_pause();
        take_turn();
    }
}

uint64_t wg_emulated_warp_call(wg_warp_function function, uint64_t mask, uint64_t word,
                               uint32_t operand, int width)
{
    if (!is_in_kernel)
        wg_emulated_fail("a warp function was called outside a kernel");
    const uint32_t lane = wg_running_thread & (wg_emulated.wave_width - 1);
    if (mask == UINT32_MAX && lane >= 32)
        wg_emulated_fail("the mask 0xffffffff names only half of a wave of 64: use WG_ALL_LANES");
    if (!(mask >> lane & 1))
        wg_emulated_fail("a lane calls a warp function with a mask that leaves it out");
    warp_call call = {function, mask & UINT64_MAX >> (64 - warpSize), word, lane, 0};
    if (is_shuffle(function)) {
        if (width < 1 || width > warpSize || (width & (width - 1)) != 0)
            wg_emulated_fail("the width of a shuffle must be a power of two, and at most warpSize");
        /* The hardware reads only as many bits as name a lane. */
        operand &= wg_emulated.wave_width - 1;
        call.source_lane = source_lane(function, lane, operand, static_cast<uint32_t>(width));
    }
    wg_emulate_exchange(reinterpret_cast<uintptr_t>(&call));
    take_turn();
    return call.result;
}
