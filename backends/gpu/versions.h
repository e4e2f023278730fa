/* The versions that only the device compiler can see. */
#ifndef WG_VERSIONS_H
#define WG_VERSIONS_H

#include <warpgauge/backend.h>

#ifdef __cplusplus
extern "C" {
#endif

void wg_describe_toolchain(wg_device *device);

#ifdef __cplusplus
}
#endif
#endif
