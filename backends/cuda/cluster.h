/* Clusters, from Hopper on. A cluster's blocks run at the same time on neighbouring
 * multiprocessors, and can write to each other's shared memory. Here the grid is one cluster. */
#ifndef WG_CLUSTER_H
#define WG_CLUSTER_H

#include "device.h"

/* Older assemblers lack the asynchronous store. */
#define WG_HAS_CLUSTERS (CUDART_VERSION >= 12010)

namespace wg
{

constexpr uint32_t MAX_CLUSTER_BLOCKS = 16;
constexpr uint32_t MAX_CLUSTER_SHARED_BYTES = SHARED_BYTES_WITHOUT_ASKING; /* of each block */

/* The most blocks of the kernel that can form a cluster; 0 if there are no clusters. */
template <class Kernel>
uint32_t max_cluster_blocks(Kernel kernel, uint32_t threads)
{
    /* Clusters came with dependent launch, and also need a kernel that was compiled for them. */
    if (!wg_is_cooperation_wanted(true) || !can_overlap(reinterpret_cast<const void *>(kernel)))
        return 0;
    cudaLaunchConfig_t config = {};
    config.gridDim = MAX_CLUSTER_BLOCKS;
    config.blockDim = threads;
    config.dynamicSmemBytes = MAX_CLUSTER_SHARED_BYTES;
    int blocks = 0;
    if (cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1) !=
            cudaSuccess ||
        cudaOccupancyMaxPotentialClusterSize(&blocks, kernel, &config) != cudaSuccess)
        return 0;
    return blocks < int{MAX_CLUSTER_BLOCKS} ? static_cast<uint32_t>(blocks) : MAX_CLUSTER_BLOCKS;
}

/* max_cluster_blocks must allow the shape. */
template <class... Args>
wg_error launch_cluster(void (*kernel)(Args...), launch_shape shape, wg_stream stream,
                        typename as_declared<Args>::type... args)
{
    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {shape.blocks, 1, 1};
    const cudaLaunchConfig_t config = {shape.blocks,       shape.threads,
                                       shape.shared_bytes, static_cast<cudaStream_t>(stream),
                                       &attribute,         1};
    return error_of(cudaLaunchKernelEx(&config, kernel, args...));
}

/* In shared memory. It gets one word from each earlier block, once in a launch. The whole block
 * calls `open` early on, and `exchange` after a barrier. */
struct cluster_inbox {
    uint64_t words[MAX_CLUSTER_BLOCKS];
    uint64_t arrivals; /* a barrier that counts the bytes of the words */

    WG_DEVICE void open()
    {
#if __CUDA_ARCH__ >= 900
        const uint32_t counter = address_of(arrivals);
        if (thread_index() == 0)
            asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(counter) : "memory");
        wave_sync();
        if (thread_index() == 0)
            asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                         "fence.mbarrier_init.release.cluster;" ::"r"(counter),
                         "r"(8 * block_index())
                         : "memory");
        wave_sync();
        asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
#endif
    }

    /* Sends the first wave's word to all later blocks, and waits for those of the earlier ones. */
    WG_DEVICE void exchange([[maybe_unused]] uint64_t word)
    {
#if __CUDA_ARCH__ >= 900
        asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
        if (thread_index() > block_index() && thread_index() < grid_blocks())
            asm volatile("{ .reg .b32 to, counter;"
                         "  mapa.shared::cluster.u32 to, %0, %2;"
                         "  mapa.shared::cluster.u32 counter, %1, %2;"
                         "  st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b64"
                         "      [to], %3, [counter]; }" ::"r"(address_of(words[block_index()])),
                         "r"(address_of(arrivals)), "r"(thread_index()), "l"(word)
                         : "memory");
        wave_sync();
        for (uint32_t is_complete = 0; !is_complete;)
            asm volatile("{ .reg .pred p;"
                         "  mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], 0;"
                         "  selp.u32 %0, 1, 0, p; }"
                         : "=r"(is_complete)
                         : "r"(address_of(arrivals))
                         : "memory");
        wave_sync();
#endif
    }

  private:
    static WG_DEVICE uint32_t address_of(const uint64_t &word)
    {
        return static_cast<uint32_t>(__cvta_generic_to_shared(&word));
    }
};

} // namespace wg

#endif
