#include <warpgauge/primitives.h>

#include "cuda_error.h"

/* Clears the error, which the next launch would otherwise report as its own. */
static wg_error take_error(cudaError_t code)
{
    if (code != cudaSuccess)
        cudaGetLastError();
    return code == cudaErrorNotSupported
               ? "this device has no stream-ordered allocator: give the call its scratch"
               : error_of(code);
}

wg_error wg_allocate_on_stream(void **memory, size_t bytes, wg_stream stream)
{
    const wg_error error = bytes ? take_error(cudaMallocAsync(memory, bytes, stream)) : NULL;
    if (error || bytes == 0)
        *memory = NULL;
    return error;
}

wg_error wg_free_on_stream(void *memory, wg_stream stream)
{
    return memory ? take_error(cudaFreeAsync(memory, stream)) : NULL;
}
