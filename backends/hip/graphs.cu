/* On NVIDIA's platform, HIP 5 declares its graph functions only for nvcc, so this is no C file. */
#include "graphs.h"

#include "hip_error.h"

wg_error wg_capture_hip_graph(wg_error (*launch)(const wg_call *call), const wg_call *call,
                              void **graph)
{
    const auto stream = static_cast<hipStream_t>(call->stream);
    hipError_t code = hipStreamBeginCapture(stream, hipStreamCaptureModeThreadLocal);
    if (code)
        return error_of(code);
    const wg_error error = launch(call);
    hipGraph_t captured = nullptr;
    hipGraphExec_t executable = nullptr;
    code = hipStreamEndCapture(stream, &captured);
    if (!code && !error)
        code = hipGraphInstantiateWithFlags(&executable, captured, 0);
    if (captured)
        static_cast<void>(hipGraphDestroy(captured));
    /* Clears the error, which the next launch would otherwise report as its own. */
    static_cast<void>(hipGetLastError());
    *graph = code ? nullptr : executable;
    return error ? error : error_of(code);
}

wg_error wg_launch_hip_graph(void *graph, wg_stream stream)
{
    return error_of(
        hipGraphLaunch(static_cast<hipGraphExec_t>(graph), static_cast<hipStream_t>(stream)));
}

void wg_free_hip_graph(void *graph)
{
    static_cast<void>(hipGraphExecDestroy(static_cast<hipGraphExec_t>(graph)));
}
