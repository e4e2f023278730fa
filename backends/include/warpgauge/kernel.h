/* Launching a kernel of your own, so that one source serves CUDA, HIP and the emulator. A launch
 * for a GPU alone may as well use <<<...>>>. See docs/emulator.md.
 *
 * runtime.h adds what differs between the three:
 * - wg_lane_mask has a bit for each lane of a warp.
 * - WG_EXTERN_SHARED(type, name), outside any function, declares dynamic shared memory. The
 *   emulator needs it before a kernel that says `extern __shared__ type name[]`. */
#ifndef WARPGAUGE_KERNEL_H
#define WARPGAUGE_KERNEL_H

#include <warpgauge/impl.h>
#include <warpgauge/runtime.h>

#ifdef __cplusplus
/* The mask of a whole warp, however wide. */
#define WG_ALL_LANES (~wg_lane_mask{0})

/* A dim3, or a count of any integer type, which a dim3 would cut to 32 bits. */
struct wg_extent {
    uint64_t x, y, z;

    template <class Count, class = decltype(Count() % 1)>
    wg_extent(Count count) : x(static_cast<uint64_t>(count)), y(1), z(1)
    {
    }

    wg_extent(dim3 size) : x(size.x), y(size.y), z(size.z)
    {
    }

    dim3 as_dim3() const
    {
        return {static_cast<uint32_t>(x), static_cast<uint32_t>(y), static_cast<uint32_t>(z)};
    }
};

/* The first three values of <<<...>>>. */
struct wg_grid {
    wg_extent blocks, threads;
    uint64_t shared_bytes;

    template <class Bytes = int>
    wg_grid(wg_extent of_grid, wg_extent of_block, Bytes dynamic_shared = 0)
        : blocks(of_grid), threads(of_block), shared_bytes(static_cast<uint64_t>(dynamic_shared))
    {
    }
};

/* The first error of this thread's wg_launch since it was set to NULL. With it, bench.hpp finds
 * one that a lambda does not return. */
inline wg_error &wg_first_launch_error()
{
    static thread_local wg_error error;
    return error;
}

template <class Kernel, class... Args>
wg_error wg_enqueue_if_valid(Kernel kernel, const wg_grid &grid, wg_stream stream, Args... args)
{
    const wg_extent &blocks = grid.blocks, &threads = grid.threads;
    if (blocks.x > INT32_MAX)
        return WG_UNSUPPORTED("more than 2^31 - 1 blocks");
    if (blocks.y > 65535 || blocks.z > 65535)
        return WG_UNSUPPORTED("more than 65535 blocks along y or z");
    if (blocks.x == 0 || blocks.y == 0 || blocks.z == 0)
        return nullptr;
    if (threads.x > 1024 || threads.y > 1024 || threads.z > 64 ||
        threads.x * threads.y * threads.z - 1 >= 1024)
        return "a block must have 1 to 1024 threads, and at most 64 along z";
    if (grid.shared_bytes > INT32_MAX)
        return "too much shared memory for one block";
    return wg_enqueue_grid(kernel, blocks.as_dim3(), threads.as_dim3(), grid.shared_bytes, stream,
                           args...);
}

/* Enqueues kernel<<<blocks, threads, shared_bytes, stream>>>(args...), given {blocks, threads,
 * shared_bytes}. An empty grid does nothing. CUDA's limits hold for every back end. */
template <class Kernel, class... Args>
wg_error wg_launch(Kernel kernel, const wg_grid &grid, wg_stream stream, Args... args)
{
    const wg_error error = wg_enqueue_if_valid(kernel, grid, stream, args...);
    if (error && !wg_first_launch_error())
        wg_first_launch_error() = error;
    return error;
}

/* The same without dynamic shared memory. */
template <class Kernel, class... Args>
wg_error wg_launch(Kernel kernel, uint64_t blocks, uint32_t threads, wg_stream stream, Args... args)
{
    return wg_launch(kernel, wg_grid(blocks, threads), stream, args...);
}

template <class Kernel, class... Args>
wg_error wg_launch(Kernel kernel, wg_extent blocks, wg_extent threads, wg_stream stream,
                   Args... args)
{
    return wg_launch(kernel, wg_grid(blocks, threads), stream, args...);
}
#endif

#endif
