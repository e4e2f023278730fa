/* Stalls a stream while the host enqueues a sample. */
#ifndef WG_HOLD_H
#define WG_HOLD_H

#include <warpgauge/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In host memory that the device can reach. */
typedef struct wg_hold_flags {
    volatile uint32_t last_released; /* holds are numbered, so that none needs resetting */
    volatile uint32_t last_expired;
} wg_hold_flags;

/* Enqueues a kernel that spins until hold `number` is released or times out. */
wg_error wg_launch_hold(wg_hold_flags *flags, uint32_t number, wg_stream stream);

#ifdef __cplusplus
}
#endif
#endif
