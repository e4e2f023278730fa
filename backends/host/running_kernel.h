/* A kernel on the emulator, and what its threads may call. */
#ifndef WG_RUNNING_KERNEL_H
#define WG_RUNNING_KERNEL_H

#include <warpgauge/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WG_MAX_WAVE_WIDTH = 64, WG_COPY_BYTES = 16, WG_EMULATED_POISON = 0xCD };

typedef struct wg_own_shape {
    uint32_t grid[3], block[3];
} wg_own_shape;

typedef struct wg_emulated_launch {
    uint32_t blocks;
    uint32_t threads;
    uint32_t shared_bytes;
    bool overlaps_previous; /* as in launch_shape */
    /* For a user's kernel, whose blocks run in turn and may end in a partial wave. Otherwise NULL.
     */
    const wg_own_shape *own_shape;
    void (*body)(const void *closure); /* called once as each thread */
    const void *closure;
    size_t closure_bytes; /* a sequence keeps a copy of this many */
    void (*kernel)(void); /* what `body` calls, for its name; or NULL */
} wg_emulated_launch;

typedef struct wg_emulated_block {
    uint32_t index;
    uint32_t threads;
    uint32_t grid_blocks;
    unsigned char *shared;
} wg_emulated_block;

extern const wg_emulated_block *wg_running_block;
extern uint32_t wg_running_thread;

void wg_emulate_barrier(void);
void wg_emulate_grid_barrier(void);

/* Lets other blocks take turns before this thread goes on. */
void wg_emulate_pause(void);

typedef struct wg_exchanged {
    uint64_t words[WG_MAX_WAVE_WIDTH]; /* by lane */
    uint64_t ballot;                   /* of their lowest bits */
    uint64_t sum;
} wg_exchanged;

/* Offers a word and waits for the whole wave to do so. Read the result at once: the next wave
 * overwrites it. */
const wg_exchanged *wg_emulate_exchange(uint64_t word);

/* Fails the launch. The thread never runs again. */
__attribute__((noreturn)) void wg_emulate_failure(wg_error error);

/* Reads WG_COPY_BYTES now. `shared` holds poison until this thread waits for its copies. */
void wg_emulate_start_copy(void *shared, const void *global);
void wg_emulate_wait_for_copies(void);

void wg_emulate_allow_next_kernel(void);
void wg_emulate_wait_for_previous_kernel(void);

#ifdef __cplusplus
}
#endif
#endif
