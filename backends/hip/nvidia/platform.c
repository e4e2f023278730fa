#include "hip/platform.h"

#include <stdio.h>

#include "gpu/uuid.h"

wg_hip_platform wg_describe_platform(const hipDeviceProp_t *properties, int ordinal,
                                     const char *bus_id, wg_device *device)
{
    (void)bus_id;
    snprintf(device->name, sizeof device->name, "%s", properties->name);
    /* HIP's own call needs the driver's library, and cuts a uuid off at its first zero byte. */
    struct cudaDeviceProp own;
    if (cudaGetDeviceProperties(&own, ordinal) == cudaSuccess)
        wg_set_nvidia_uuid(device, own.uuid.bytes);
    snprintf(device->architecture, sizeof device->architecture, "sm_%d%d", properties->major,
             properties->minor);
    return (wg_hip_platform){.flush_bytes = (uint64_t)properties->l2CacheSize,
                             .transfers_per_clock = 2,
                             .hold = WG_NVIDIA_HOLD};
}

uint32_t wg_most_shared_bytes(int ordinal)
{
    /* HIP 5.2 does not pass this attribute on. */
    int bytes = 1;
    cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal);
    return (uint32_t)bytes;
}
