/* Schedules the blocks and the kernels. It picks orders that a GPU may but seldom does, so that
 * a missing barrier or wait gives a wrong result on every run:
 *
 * - Resident blocks take turns in a shuffled order, and each wave runs alone for as long as it can.
 * - In a sequence, a kernel runs only once something needs it to have ended. A kernel that overlaps
 *   the previous one therefore runs up to its wait before the previous one has done its work.
 *
 * Memory is always consistent, so a missing fence goes unnoticed. */
#include "emulator.h"

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <new>

#include "block.h"
#include "launch_shape.h"
#include "trace.h"

wg_emulated_gpu wg_emulated = {4, 32, 64 << 10, 256, true};

namespace wg
{
namespace
{

constexpr uint32_t MAX_RESIDENT_THREADS = 1 << 16;
/* How many threads of an overlapping kernel start early. Each keeps its stack while it waits. */
constexpr uint32_t MAX_EARLY_THREADS = 1 << 13;
/* A block often gets the next turn too, because its stacks are then still in the cache. */
constexpr uint32_t MEAN_TURNS_IN_A_ROW = 4;

uint32_t random_below(size_t limit)
{
    static uint64_t seed = 1;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return static_cast<uint32_t>((seed >> 33) % limit);
}

/* While it lives, time counts for this entry of the trace. */
struct stretch {
    const size_t entry;

    explicit stretch(size_t traced) : entry(traced)
    {
        wg_begin_stretch(entry);
    }

    ~stretch()
    {
        wg_end_stretch(entry);
    }
};

/* A kernel that has been launched and has not ended. */
struct grid {
    emulated_kernel kernel;
    std::vector<std::max_align_t> closure;
    std::vector<std::unique_ptr<emulated_block>> resident;
    uint32_t started_blocks = 0;
    size_t trace_entry;

    explicit grid(const wg_emulated_launch &launch)
        : kernel{launch, wg_emulated.wave_width}, trace_entry(wg_trace_kernel(&launch))
    {
    }

    void start_block()
    {
        resident.push_back(std::make_unique<emulated_block>(kernel, started_blocks++));
    }

    bool can_start_block(size_t most_resident) const
    {
        return started_blocks < kernel.launch.blocks && resident.size() < most_resident;
    }

    wg_error run_turn_of_last_block()
    {
        return resident.back()->run_turn(random_below(kernel.waves()));
    }

    /* Runs the first blocks until each waits for the previous kernel. One that ends without waiting
     * makes room for another. */
    wg_error start_early()
    {
        const stretch running(trace_entry);
        kernel.follows_unfinished_kernel = true;
        while (can_start_block(MAX_EARLY_THREADS / kernel.launch.threads)) {
            start_block();
            const emulated_block &block = *resident.back();
            while (block.states != ENDED && !block.has_waited)
                if (wg_error error = run_turn_of_last_block())
                    return error;
            if (block.states == ENDED)
                resident.pop_back();
        }
        return kernel.has_waited
                   ? nullptr
                   : "a kernel overlaps the previous one, and never calls wait_for_previous_kernel";
    }

    /* The previous kernel has ended. */
    wg_error finish()
    {
        const stretch running(trace_entry);
        kernel.follows_unfinished_kernel = false;
        for (const std::unique_ptr<emulated_block> &block : resident)
            block->end_waiting();
        const size_t most_resident = kernel.launch.own_shape
                                         ? 1
                                         : std::min(wg_emulated.resident_blocks,
                                                    MAX_RESIDENT_THREADS / kernel.launch.threads);
        while (started_blocks < kernel.launch.blocks || !resident.empty()) {
            while (can_start_block(most_resident))
                start_block();
            if ((resident.back()->states & READY) || random_below(MEAN_TURNS_IN_A_ROW) == 0)
                std::swap(resident[random_below(resident.size())], resident.back());
            if (wg_error error = run_turn_of_last_block())
                return error;
            if (resident.back()->states == ENDED)
                resident.pop_back();
        }
        return nullptr;
    }
};

/* The unfinished kernels of a sequence, oldest first. */
struct sequence {
    std::list<grid> grids;

    /* Finishes all but the newest `kept`. */
    wg_error finish(size_t kept)
    {
        for (; grids.size() > kept; grids.pop_front())
            if (wg_error error = grids.front().finish())
                return error;
        return nullptr;
    }

    wg_error add(const wg_emulated_launch &launch)
    {
        grid &added = grids.emplace_back(launch);
        added.closure.resize(launch.closure_bytes / sizeof(std::max_align_t) + 1);
        added.kernel.launch.closure =
            memcpy(added.closure.data(), launch.closure, launch.closure_bytes);
        if (!launch.overlaps_previous)
            return finish(1);
        if (wg_error error = added.start_early())
            return error;
        /* The next kernel starts once every block of this one has allowed it to. If a block waits
         * first, the next kernel may count on the earlier ones having ended. */
        return added.kernel.waits_before_allowing ? finish(1) : nullptr;
    }
};

/* Guards everything here and in block.cpp. The host thread that is in a sequence takes it again
 * for each launch. */
std::recursive_mutex emulator_mutex;
sequence *open_sequence;

std::terminate_handler usual_termination;

/* An allocation can fail on any fiber's stack, from where no exception gets back to the caller. */
[[noreturn]] void terminate_or_exit()
{
    try {
        if (const std::exception_ptr thrown = std::current_exception())
            std::rethrow_exception(thrown);
    } catch (const std::bad_alloc &) {
        constexpr int FAULT_OF_THE_ENVIRONMENT = 3;
        std::fputs("warpgauge: the emulator is out of host memory\n", stderr);
        std::_Exit(FAULT_OF_THE_ENVIRONMENT);
    } catch (...) {
        usual_termination();
    }
    usual_termination();
    std::abort();
}

} // namespace
} // namespace wg

using namespace wg;

void wg_exit_when_out_of_memory(void)
{
    if (!usual_termination)
        usual_termination = std::set_terminate(terminate_or_exit);
}

wg_error wg_emulate(const wg_emulated_launch *launch)
{
    if (launch->blocks == 0 || launch->threads == 0 || launch->threads > MAX_BLOCK_THREADS ||
        (launch->threads % wg_emulated.wave_width != 0 && !launch->own_shape))
        return "invalid launch shape";
    if (launch->shared_bytes > wg_emulated.shared_bytes)
        return "too much shared memory for one block";

    const std::lock_guard<std::recursive_mutex> lock(emulator_mutex);
    if (open_sequence)
        return open_sequence->add(*launch);
    if (launch->overlaps_previous)
        return "a kernel can overlap the previous one only within launch_sequence";
    return grid(*launch).finish();
}

wg_error wg_emulate_sequence(wg_error (*launches)(const void *closure), const void *closure)
{
    const std::lock_guard<std::recursive_mutex> lock(emulator_mutex);
    if (open_sequence)
        return launches(closure);
    sequence own;
    open_sequence = &own;
    const wg_error error = launches(closure);
    open_sequence = nullptr;
    return error ? error : own.finish(0);
}
