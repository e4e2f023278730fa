#include "devices.h"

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

#else

#if defined(WG_RUNTIME_CUDA)
#define RUNTIME(name) cuda##name
#else
#define RUNTIME(name) hip##name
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

#endif
