#include "gpu/versions.h"

#include <rocprim/rocprim_version.hpp>
#include <stdio.h>

void wg_describe_toolchain(wg_device *device)
{
    snprintf(device->compiler, sizeof device->compiler, "hipcc, clang %d.%d.%d", __clang_major__,
             __clang_minor__, __clang_patchlevel__);
    snprintf(device->vendor_library, sizeof device->vendor_library, "rocPRIM %d.%d.%d",
             ROCPRIM_VERSION_MAJOR, ROCPRIM_VERSION_MINOR, ROCPRIM_VERSION_PATCH);
}
