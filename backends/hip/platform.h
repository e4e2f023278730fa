/* What differs between HIP on AMD and on NVIDIA GPUs. amd/ and nvidia/ each implement it. */
#ifndef WG_HIP_PLATFORM_H
#define WG_HIP_PLATFORM_H

#include <hip/hip_runtime_api.h>

#include <warpgauge/backend.h>

#include "gpu/hold.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ROCm runs a cooperative launch on a queue of its own, and makes the stream wait before and after.
 */
#ifdef __HIP_PLATFORM_NVIDIA__
#define WG_COOPERATES_BY_DEFAULT true
#else
#define WG_COOPERATES_BY_DEFAULT false
#endif

typedef struct wg_hip_platform {
    uint64_t flush_bytes;         /* enough to displace every level of cache */
    uint32_t transfers_per_clock; /* of memory; 0 if unknown */
    wg_stream_hold hold;
} wg_hip_platform;

/* Also sets the device's `name`, `architecture` and `uuid`. */
wg_hip_platform wg_describe_platform(const hipDeviceProp_t *properties, int ordinal,
                                     const char *bus_id, wg_device *device);

/* The most shared memory that one block can have. */
uint32_t wg_most_shared_bytes(int ordinal);

#ifdef __cplusplus
}
#endif
#endif
