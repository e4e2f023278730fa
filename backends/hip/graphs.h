/* wg_backend's `capture_graph`, `launch_graph` and `free_graph`. */
#ifndef WG_HIP_GRAPHS_H
#define WG_HIP_GRAPHS_H

#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

wg_error wg_capture_hip_graph(wg_error (*launch)(const wg_call *call), const wg_call *call,
                              void **graph);
wg_error wg_launch_hip_graph(void *graph, wg_stream stream);
void wg_free_hip_graph(void *graph);

#ifdef __cplusplus
}
#endif
#endif
