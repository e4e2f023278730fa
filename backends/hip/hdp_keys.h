/* HIP's device properties, under the context keys of rocThrust's and rocPRIM's benchmarks. */
#ifndef WG_HDP_KEYS_H
#define WG_HDP_KEYS_H

#include <hip/hip_runtime_api.h>

#include <warpgauge/backend.h>

/* Sets the device's `properties`. */
void wg_list_hdp_keys(const hipDeviceProp_t *properties, wg_device *device);

#endif
