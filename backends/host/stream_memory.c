/* The emulator's work has ended when it is enqueued, so any order is the stream's order. */
#include <stdlib.h>

#include <warpgauge/primitives.h>

enum { ALIGNMENT = 256 };

wg_error wg_allocate_on_stream(void **memory, size_t bytes, wg_stream stream)
{
    (void)stream;
    *memory = NULL;
    return bytes == 0 || posix_memalign(memory, ALIGNMENT, bytes) == 0 ? NULL : "out of memory";
}

wg_error wg_free_on_stream(void *memory, wg_stream stream)
{
    (void)stream;
    free(memory);
    return NULL;
}
