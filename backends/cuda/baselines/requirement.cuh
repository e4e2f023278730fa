/* CUB takes a requirement, such as a kind of determinism, only in a call that allocates.
 * The header of that call must come first. */
#ifndef WG_CUDA_REQUIREMENT_CUH
#define WG_CUDA_REQUIREMENT_CUH

#include <new>

namespace wg
{

/* Gives such a call the scratch. Without any, it notes the size and fails, which ends the call
 * before it launches. */
struct scratch_resource {
    void *scratch;
    size_t *bytes;

    void *allocate_sync(size_t wanted, size_t /*alignment*/)
    {
        if (scratch)
            return scratch;
        *bytes = wanted;
        throw std::bad_alloc();
    }

    void *allocate(cuda::stream_ref /*stream*/, size_t wanted, size_t alignment = 0)
    {
        return allocate_sync(wanted, alignment);
    }

    void deallocate_sync(void * /*memory*/, size_t /*bytes*/, size_t /*alignment*/)
    {
    }

    void deallocate(cuda::stream_ref /*stream*/, void *memory, size_t size, size_t alignment = 0)
    {
        deallocate_sync(memory, size, alignment);
    }

    bool operator==(const scratch_resource &other) const
    {
        return scratch == other.scratch;
    }

    bool operator!=(const scratch_resource &other) const
    {
        return !(*this == other);
    }
};

/* The last argument of the call, in either of its two phases. */
template <class Requirement>
auto env_requiring(Requirement requirement, void *scratch, size_t &bytes, cudaStream_t stream)
{
    return cuda::std::execution::env{cuda::stream_ref{stream},
                                     cuda::std::execution::prop{cuda::mr::get_memory_resource,
                                                                scratch_resource{scratch, &bytes}},
                                     cuda::execution::require(requirement)};
}

} // namespace wg

#endif
