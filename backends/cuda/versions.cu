#include "gpu/versions.h"

#include <cub/version.cuh>
#include <stdio.h>

void wg_describe_toolchain(wg_device *device)
{
    snprintf(device->compiler, sizeof device->compiler, "nvcc %d.%d.%d", __CUDACC_VER_MAJOR__,
             __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);
    snprintf(device->vendor_library, sizeof device->vendor_library, "CCCL %d.%d.%d",
             CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
}
