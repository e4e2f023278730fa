/* One block of an emulated kernel. */
#ifndef WG_HOST_BLOCK_H
#define WG_HOST_BLOCK_H

#include <vector>

#include "running_kernel.h"

namespace wg
{

struct fiber;

/* What the blocks of one launch share. */
struct emulated_kernel {
    wg_emulated_launch launch;
    uint32_t wave_width;
    bool follows_unfinished_kernel = false;
    bool has_waited = false;            /* in any block */
    bool waits_before_allowing = false; /* in any block */
    uint64_t grid_barrier_arrivals = 0;

    uint32_t waves() const
    {
        return (launch.threads + wave_width - 1) / wave_width;
    }
};

/* Bits, so that those of many threads can be ORed. */
enum thread_state : uint8_t {
    READY = 1,
    AT_EXCHANGE = 2,
    AT_BARRIER = 4,
    AWAITING_PREVIOUS_KERNEL = 8,
    ENDED = 16
};

struct emulated_thread {
    fiber *runs_on = nullptr; /* none until it starts */
    uint64_t offered = 0;
    uint32_t last_copy = 0; /* in the block's `copies`, counted from 1 */
    thread_state state = READY;
};

struct pending_copy {
    unsigned char bytes[WG_COPY_BYTES];
    void *shared;
    uint32_t previous_copy; /* of the same thread */
};

struct emulated_block {
    emulated_block(emulated_kernel &owner, uint32_t index);

    /* Runs each wave alone for as long as it can, starting from `first_wave`. Then opens the
     * barrier if every thread is at it or has ended. */
    wg_error run_turn(uint32_t first_wave);

    /* Lets the threads go on that wait for the previous kernel. */
    void end_waiting();

    emulated_kernel &kernel;
    std::vector<unsigned char> shared;
    std::vector<emulated_thread> threads;
    wg_emulated_block view;
    uint32_t states = READY; /* of all threads, after the last turn */
    std::vector<pending_copy> copies;
    size_t arrived_copies = 0;
    bool has_allowed_next_kernel = false;
    bool has_waited = false;
    wg_error error = nullptr;
};

} // namespace wg

#endif
