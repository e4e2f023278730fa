/* A barrier across the blocks of a cooperative launch. */
#ifndef WG_GRID_SYNC_H
#define WG_GRID_SYNC_H

#include "device.h"

#ifdef __HIP_PLATFORM_NVIDIA__
#include "cuda/grid_sync.h"
#else

namespace wg
{

WG_DEVICE void grid_sync()
{
    /* This is all that cooperative groups do for it, and their header is slow to compile. */
    __ockl_grid_sync();
    /* ROCm 5 fences only before it waits, which can leave a stale line in this block's L1. */
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
}

template <class Work>
WG_DEVICE void grid_sync(Work meanwhile)
{
    meanwhile();
    grid_sync();
}

} // namespace wg
#endif

#endif
