/* Runs the threads of a block. A wave runs in passes: each lane in turn runs until it must wait,
 * and then switches straight to the next lane. The last one switches back to the scheduler. */
#include "block.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "fiber.h"
#include "warp_calls.h"

const wg_emulated_block *wg_running_block;
uint32_t wg_running_thread;

namespace wg
{
namespace
{

/* The pass that is under way resumes the threads before `end` that are in the state `runnable`. */
struct {
    emulated_block *block;
    emulated_thread *threads;
    uint32_t end;
    thread_state runnable;
    stack_size stacks;
    fiber *scheduler;
} pass;

wg_exchanged exchanged;

emulated_thread &running_thread()
{
    return pass.threads[wg_running_thread];
}

/* Makes the first runnable thread from `index` on the running one. Null at the end of the pass. */
inline emulated_thread *advance_to(uint32_t index)
{
    constexpr uint32_t PREFETCH_LANES = 3;
    while (index < pass.end && pass.threads[index].state != pass.runnable)
        ++index;
    if (index == pass.end)
        return nullptr;
    /* After an exchange the wave's stacks are still in the cache. */
    if (pass.runnable == READY && index + PREFETCH_LANES < pass.end)
        if (const fiber *soon = pass.threads[index + PREFETCH_LANES].runs_on)
            prefetch_stack(soon);
    wg_running_thread = index;
    return &pass.threads[index];
}

void run_threads();

inline fiber *fiber_of(emulated_thread *next)
{
    if (!next)
        return pass.scheduler;
    if (!next->runs_on)
        next->runs_on = take_fiber(pass.stacks, run_threads);
    return next->runs_on;
}

inline void suspend(thread_state reason)
{
    emulated_thread &own = running_thread();
    own.state = reason;
    switch_fibers(own.runs_on, fiber_of(advance_to(wg_running_thread + 1)));
}

/* The life of a fiber. When its thread ends and the next has not started, it runs that one too,
 * which saves a switch. */
void run_threads()
{
    for (;;) {
        const wg_emulated_launch &launch = pass.block->kernel.launch;
        launch.body(launch.closure);

        emulated_thread &own = running_thread();
        if (own.last_copy)
            pass.block->error = "a thread called start_copy, and ended without wait_for_copies";
        own.state = ENDED;
        emulated_thread *next = advance_to(wg_running_thread + 1);
        if (next && !next->runs_on) {
            next->runs_on = own.runs_on;
        } else {
            give_back(own.runs_on);
            switch_fibers(own.runs_on, fiber_of(next));
        }
    }
}

void complete_exchange(const emulated_thread *lanes, uint32_t width)
{
    uint64_t ballot = 0;
    uint64_t sum = 0;
    for (uint32_t lane = width; lane-- > 0;) {
        const uint64_t word = exchanged.words[lane] = lanes[lane].offered;
        ballot = ballot << 1 | (word & 1);
        sum += word;
    }
    exchanged.ballot = ballot;
    exchanged.sum = sum;
}

/* Returns the states that the lanes stop in. */
inline uint32_t run_pass(uint32_t first_thread)
{
    if (emulated_thread *first = advance_to(first_thread))
        switch_fibers(pass.scheduler, fiber_of(first));
    uint32_t states = 0;
    for (uint32_t i = first_thread; i < pass.end; ++i)
        states |= pass.threads[i].state;
    return states;
}

/* Runs passes for as long as all lanes meet at exchanges. */
uint32_t run_wave(uint32_t first_thread, uint32_t width)
{
    pass.end = first_thread + width;
    for (pass.runnable = READY;; pass.runnable = AT_EXCHANGE) {
        const uint32_t states = run_pass(first_thread);
        if (states != AT_EXCHANGE)
            return states;
        complete_exchange(pass.threads + first_thread, width);
    }
}

/* In a user's kernel any group of lanes may meet. The turn is limited, since the wave may be
 * voting on a flag that another has yet to set. */
uint32_t run_own_wave(uint32_t first_thread, uint32_t width)
{
    constexpr uint32_t MAX_PASSES = 64;
    emulated_block &block = *pass.block;
    pass.end = std::min(first_thread + width, block.view.threads);
    pass.runnable = READY;
    for (uint32_t passes = 0; passes < MAX_PASSES; ++passes) {
        const uint32_t states = run_pass(first_thread);
        if (block.error || !(states & AT_EXCHANGE))
            return states;
        warp_call *calls[WG_MAX_WAVE_WIDTH] = {};
        wave_lanes lanes = {calls, 0, 0, (states & READY) != 0};
        emulated_thread *threads = pass.threads + first_thread;
        for (uint32_t lane = 0; lane < pass.end - first_thread; ++lane) {
            lanes.alive |= uint64_t{threads[lane].state != ENDED} << lane;
            lanes.calling |= uint64_t{threads[lane].state == AT_EXCHANGE} << lane;
            memcpy(&calls[lane], &threads[lane].offered, sizeof(void *));
        }
        uint64_t answered = 0;
        block.error = answer_warp_calls(lanes, answered);
        for (; answered; answered &= answered - 1)
            threads[__builtin_ctzll(answered)].state = READY;
        if (block.error || lanes.has_paused_lanes)
            return states;
    }
    return READY;
}

void wake(emulated_block &block, thread_state waiting)
{
    for (emulated_thread &thread : block.threads)
        thread.state = thread.state == waiting ? READY : thread.state;
}

} // namespace

emulated_block::emulated_block(emulated_kernel &owner, uint32_t index)
    : kernel(owner), shared(owner.launch.shared_bytes, WG_EMULATED_POISON),
      threads(owner.launch.threads), view{index, owner.launch.threads, owner.launch.blocks,
                                          shared.data()}
{
}

wg_error emulated_block::run_turn(uint32_t first_wave)
{
    constexpr uint32_t MAY_GO_ON = READY | AWAITING_PREVIOUS_KERNEL;
    fiber scheduler = {};
    pass.block = this;
    pass.threads = threads.data();
    pass.stacks = kernel.launch.own_shape ? LARGE_STACK : SMALL_STACK;
    pass.scheduler = &scheduler;
    wg_running_block = &view;

    const uint32_t waves = kernel.waves();
    states = 0;
    for (uint32_t i = 0; i < waves && !error; ++i) {
        const uint32_t first_thread = (first_wave + i) % waves * kernel.wave_width;
        const uint32_t of_wave = kernel.launch.own_shape
                                     ? run_own_wave(first_thread, kernel.wave_width)
                                     : run_wave(first_thread, kernel.wave_width);
        if ((of_wave & AT_EXCHANGE) && !(of_wave & MAY_GO_ON) && !error)
            error = "only some lanes of a wave reached a shuffle or ballot";
        states |= of_wave;
    }
    if (!(states & MAY_GO_ON))
        wake(*this, AT_BARRIER);
    pass.scheduler = nullptr;
    return error;
}

void emulated_block::end_waiting()
{
    wake(*this, AWAITING_PREVIOUS_KERNEL);
}

} // namespace wg

using namespace wg;

void wg_emulate_barrier(void)
{
    suspend(AT_BARRIER);
}

void wg_emulate_grid_barrier(void)
{
    wg_emulate_barrier();
    if (wg_running_thread == 0) {
        uint64_t &arrivals = pass.block->kernel.grid_barrier_arrivals;
        const uint64_t blocks = wg_running_block->grid_blocks;
        const uint64_t with_all_blocks = (arrivals++ / blocks + 1) * blocks;
        while (pass.block->kernel.grid_barrier_arrivals < with_all_blocks)
            wg_emulate_pause();
    }
    wg_emulate_barrier();
}

void wg_emulate_pause(void)
{
    /* What the block polls has not been initialized yet, so it might spin for ever. */
    if (pass.block->kernel.follows_unfinished_kernel && !pass.block->has_waited)
        pass.block->error = "a block signals or polls others before wait_for_previous_kernel";
    suspend(READY);
}

const wg_exchanged *wg_emulate_exchange(uint64_t word)
{
    running_thread().offered = word;
    suspend(AT_EXCHANGE);
    return &exchanged;
}

void wg_emulate_failure(wg_error error)
{
    pass.block->error = error;
    switch_fibers(running_thread().runs_on, pass.scheduler);
    std::abort();
}

void wg_emulate_start_copy(void *shared, const void *global)
{
    emulated_block &block = *pass.block;
    if ((reinterpret_cast<uintptr_t>(shared) | reinterpret_cast<uintptr_t>(global)) % WG_COPY_BYTES)
        block.error = "start_copy got an address that is not aligned to 16 bytes";
    pending_copy &copy = block.copies.emplace_back();
    memcpy(copy.bytes, global, WG_COPY_BYTES);
    memset(shared, WG_EMULATED_POISON, WG_COPY_BYTES);
    copy.shared = shared;
    copy.previous_copy = running_thread().last_copy;
    running_thread().last_copy = static_cast<uint32_t>(block.copies.size());
}

void wg_emulate_wait_for_copies(void)
{
    emulated_block &block = *pass.block;
    for (uint32_t &last = running_thread().last_copy; last > 0; ++block.arrived_copies) {
        const pending_copy &copy = block.copies[last - 1];
        memcpy(copy.shared, copy.bytes, WG_COPY_BYTES);
        last = copy.previous_copy;
    }
    if (block.arrived_copies == block.copies.size()) {
        block.copies.clear();
        block.arrived_copies = 0;
    }
}

void wg_emulate_allow_next_kernel(void)
{
    pass.block->has_allowed_next_kernel = true;
}

void wg_emulate_wait_for_previous_kernel(void)
{
    emulated_block &block = *pass.block;
    block.has_waited = block.kernel.has_waited = true;
    block.kernel.waits_before_allowing |= !block.has_allowed_next_kernel;
    if (block.kernel.follows_unfinished_kernel)
        suspend(AWAITING_PREVIOUS_KERNEL);
}
