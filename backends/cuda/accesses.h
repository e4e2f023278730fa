/* Accesses to memory for kernels that stream their input. */
#ifndef WG_ACCESSES_H
#define WG_ACCESSES_H

#include "device.h"

namespace wg
{

/* A pointer to shared memory as a number, and back. The number is aligned as the pointer is. On
 * Hopper each use of block_shared reads a special register, which a stored number saves. */
WG_DEVICE uint32_t shared_address(const void *shared)
{
    return static_cast<uint32_t>(__cvta_generic_to_shared(shared));
}

template <class T>
WG_DEVICE T &shared_at(uint32_t address)
{
    return *static_cast<T *>(__cvta_shared_to_generic(address));
}

/* Loads that can tell the L2 to replace their lines first. A stream of those passes through a small
 * part of it. The rest keeps what it holds, and need not write that back to memory meanwhile. */
class hinted_loads
{
  public:
    explicit WG_DEVICE hinted_loads([[maybe_unused]] bool evicts_first)
    {
#if __CUDA_ARCH__ >= 800
        uint64_t first;
        asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(first));
        asm("createpolicy.fractional.L2::evict_normal.b64 %0, 1.0;" : "=l"(policy));
        policy = evicts_first ? first : policy;
#endif
    }

    /* As device.h's, to a shared_address. */
    WG_DEVICE void start_copy(uint32_t address, const void *global) const
    {
#if __CUDA_ARCH__ >= 800
        /* The mask changes nothing. Without it, CUDA 13.0's assembler may split the address into
         * two registers, which it then encodes wrongly beside the policy. */
        asm volatile(
            "cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;" ::"r"(address & ~15U),
            "l"(global), "l"(policy)
            : "memory");
#else
        wg::start_copy(&shared_at<uint4>(address), global);
#endif
    }

    /* 16 aligned bytes of device memory. */
    template <class Pack>
    WG_DEVICE Pack load(const Pack *global) const
    {
        static_assert(sizeof(Pack) == sizeof(uint4));
#if __CUDA_ARCH__ >= 800
        uint4 words;
        asm volatile("ld.global.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
                     : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                     : "l"(global), "l"(policy));
        Pack loaded;
        memcpy(&loaded, &words, sizeof loaded);
        return loaded;
#else
        return *global;
#endif
    }

  private:
    uint64_t policy = 0;
};

} // namespace wg

#endif
