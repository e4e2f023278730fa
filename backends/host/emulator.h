/* Runs a grid of GPU threads as fibers on one CPU thread. */
#ifndef WG_EMULATOR_H
#define WG_EMULATOR_H

#include <warpgauge/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wg_emulated_gpu {
    uint32_t multiprocessors;
    uint32_t wave_width;
    uint32_t shared_bytes;
    uint32_t resident_blocks;
    bool can_cooperate;
} wg_emulated_gpu;

extern wg_emulated_gpu wg_emulated;

typedef struct wg_emulated_block {
    uint32_t index;
    uint32_t threads;
    uint32_t grid_blocks;
    unsigned char *shared;
} wg_emulated_block;

/* Who is running. */
extern const wg_emulated_block *wg_running_block;
extern uint32_t wg_running_thread;

/* Calls `body` once as each thread of the grid, and returns when all have ended. */
wg_error wg_emulate(uint32_t blocks, uint32_t threads, uint32_t shared_bytes,
                    void (*body)(const void *closure), const void *closure);

void wg_emulate_barrier(void);
void wg_emulate_grid_barrier(void);

/* Lets other blocks take turns before this thread goes on. */
void wg_emulate_pause(void);

/* Waits for the whole wave. Returns every lane's word, valid until this lane's next exchange. */
const uint64_t *wg_emulate_exchange(uint64_t word);

#ifdef __cplusplus
}
#endif
#endif
