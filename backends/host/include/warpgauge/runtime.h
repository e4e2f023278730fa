/* The runtime that this copy of warpgauge was built for: the emulator. Device memory is the host's,
 * streams are ignored, and a launch has ended when it returns. Host threads that launch at the same
 * time take turns. See docs/emulator.md. */
#ifndef WARPGAUGE_RUNTIME_H
#define WARPGAUGE_RUNTIME_H

#include "emulated_atomics.h"
#include "emulated_math.h"
#include "emulated_thread.h"
#include "emulated_vectors.h"
#include "emulated_warp.h"

#define WG_RUNTIME_EMULATOR 1
#define WG_RUNTIME_NAME "the emulator"

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long long wg_lane_mask;

/* Calls `body` once as each thread of a grid. Blocks run one after another, so that a static array
 * can serve each as its shared memory. */
wg_error wg_emulate_in_turn(uint32_t blocks, uint32_t threads, void (*body)(const void *closure),
                            const void *closure);

/* The same, with the function that `body` calls, whose name a breakdown shows. It may be NULL. */
wg_error wg_emulate_kernel_in_turn(void (*kernel)(void), uint32_t blocks, uint32_t threads,
                                   void (*body)(const void *closure), const void *closure);

/* The same in three dimensions, with dynamic shared memory. */
wg_error wg_emulate_grid(void (*kernel)(void), wg_emulated_triple blocks,
                         wg_emulated_triple threads, size_t shared_bytes,
                         void (*body)(const void *closure), const void *closure);

#ifdef __cplusplus
}

/* Every such array is the same memory. C linkage suits kernels of either linkage. */
#define WG_EXTERN_SHARED(type, name) extern "C" __shared__ type name[] __asm__("wg_emulated_shared")

/* The emulator also takes a function object for a kernel. That has no address. */
template <class Kernel>
auto wg_address_of_kernel(const Kernel & /*kernel*/) -> void (*)()
{
    return nullptr;
}

template <class... Parameters>
auto wg_address_of_kernel(void (*kernel)(Parameters...)) -> void (*)()
{
    return reinterpret_cast<void (*)()>(kernel);
}

/* The last step of wg_launch. */
template <class Kernel, class... Args>
wg_error wg_enqueue_grid(Kernel kernel, dim3 blocks, dim3 threads, size_t shared_bytes,
                         wg_stream /*stream*/, Args... args)
{
    const auto call = [&] { kernel(args...); };
    return wg_emulate_grid(
        wg_address_of_kernel(kernel), {blocks.x, blocks.y, blocks.z},
        {threads.x, threads.y, threads.z}, shared_bytes,
        [](const void *closure) { (*static_cast<decltype(&call)>(closure))(); }, &call);
}

template <class Kernel, class... Args>
wg_error wg_enqueue(Kernel kernel, uint32_t blocks, uint32_t threads, wg_stream stream,
                    Args... args)
{
    return wg_enqueue_grid(kernel, blocks, threads, 0, stream, args...);
}
#endif

#endif
