#include "devices.h"

#include <stdlib.h>

#include <warpgauge/runtime.h>

#if defined(WG_RUNTIME_EMULATOR)

int wg_current_device(void)
{
    return 0;
}

wg_error wg_set_device(int device)
{
    return device == 0 ? NULL : "the emulator has one device";
}

wg_error wg_await_stream(wg_stream stream)
{
    (void)stream;
    return NULL;
}

bool wg_is_capturing(wg_stream stream)
{
    (void)stream;
    return false;
}

uint64_t *wg_word_of_thread(void)
{
    static _Thread_local uint64_t word;
    return &word;
}

void *wg_record_job(const wg_job *job)
{
    wg_job *copy = malloc(sizeof *copy);
    if (copy)
        *copy = *job;
    return copy;
}

wg_error wg_launch_record(void *record, wg_stream stream)
{
    return wg_launch_job(record, stream);
}

void wg_free_record(void *record)
{
    free(record);
}

#else

#if defined(WG_RUNTIME_CUDA)
#define RUNTIME(name) cuda##name
#define ALLOCATE_PINNED(memory, bytes) cudaHostAlloc(memory, bytes, cudaHostAllocPortable)
enum { HAS_FAST_GRAPHS = true };
#else
#define RUNTIME(name) hip##name
#define ALLOCATE_PINNED(memory, bytes) hipHostMalloc(memory, bytes, hipHostMallocPortable)
enum { HAS_FAST_GRAPHS = false };
#endif

/* Clears the error, which the next launch would otherwise report as its own. */
static wg_error take_error(RUNTIME(Error_t) code)
{
    if (code == RUNTIME(Success))
        return NULL;
    (void)RUNTIME(GetLastError)();
    return RUNTIME(GetErrorString)(code);
}

int wg_current_device(void)
{
    int device = 0;
    return take_error(RUNTIME(GetDevice)(&device)) ? 0 : device;
}

wg_error wg_set_device(int device)
{
    return take_error(RUNTIME(SetDevice)(device));
}

wg_error wg_await_stream(wg_stream stream)
{
    return take_error(RUNTIME(StreamSynchronize)(stream));
}

bool wg_is_capturing(wg_stream stream)
{
    enum RUNTIME(StreamCaptureStatus) status = RUNTIME(StreamCaptureStatusNone);
    return !take_error(RUNTIME(StreamIsCapturing)(stream, &status)) &&
           status != RUNTIME(StreamCaptureStatusNone);
}

uint64_t *wg_word_of_thread(void)
{
    static _Thread_local void *word;
    if (!word && take_error(ALLOCATE_PINNED(&word, sizeof(uint64_t))))
        word = NULL;
    return word;
}

void *wg_record_job(const wg_job *job)
{
    /* The caller's stream may be the default one, which cannot be captured. */
    RUNTIME(Stream_t) stream = NULL;
    if (!HAS_FAST_GRAPHS ||
        take_error(RUNTIME(StreamCreateWithFlags)(&stream, RUNTIME(StreamNonBlocking))))
        return NULL;
    RUNTIME(Graph_t) graph = NULL;
    RUNTIME(GraphExec_t) record = NULL;
    if (!take_error(RUNTIME(StreamBeginCapture)(stream, RUNTIME(StreamCaptureModeRelaxed)))) {
        const wg_error of_launch = wg_launch_job(job, stream);
        if (take_error(RUNTIME(StreamEndCapture)(stream, &graph)) || of_launch ||
            take_error(RUNTIME(GraphInstantiateWithFlags)(&record, graph, 0)))
            record = NULL;
    }
    if (graph)
        take_error(RUNTIME(GraphDestroy)(graph));
    take_error(RUNTIME(StreamDestroy)(stream));
    return record;
}

wg_error wg_launch_record(void *record, wg_stream stream)
{
    return take_error(RUNTIME(GraphLaunch)(record, stream));
}

void wg_free_record(void *record)
{
    take_error(RUNTIME(GraphExecDestroy)(record));
}

#endif
