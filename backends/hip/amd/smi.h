/* What the monitor needs of a management library. AMD SMI has replaced ROCm SMI. Both are optional,
 * so their functions are declared here and loaded at run time. A GPU is a number below `gpu_count`,
 * and each partition of an MI300 is one. */
#ifndef WG_SMI_H
#define WG_SMI_H

#include <stdbool.h>
#include <stdint.h>

enum { WG_SMI_SUCCESS = 0, WG_SMI_MAX_GPUS = 256 };
enum { WG_EDGE_SENSOR = 0, WG_JUNCTION_SENSOR = 1, WG_CURRENT_TEMPERATURE = 0 };

/* amdsmi_gpu_metrics_t and rsmi_gpu_metrics_t, which start alike up to ROCm 7. A field that the GPU
 * lacks is all ones, and one that the library lacks is not written. */
typedef struct wg_gpu_metrics {
    uint8_t before_status[68];
    uint32_t throttle_status; /* up to MI200, and Radeons */
    uint8_t before_residencies[360];
    uint64_t throttle_residencies[5]; /* from MI300: how long each limit has applied so far */
    uint8_t room_to_grow[64 << 10];
} wg_gpu_metrics;

/* Each function is false if the GPU or the library cannot tell. */
typedef struct wg_smi {
    const char *name;
    uint32_t gpu_count;
    void (*close)(void);
    bool (*driver_version)(uint32_t gpu, char *text, uint32_t bytes);
    /* The domain in the upper half, and bus, device and function in the lowest 16 bits. */
    bool (*pci_address)(uint32_t gpu, uint64_t *address);
    bool (*metrics)(uint32_t gpu, wg_gpu_metrics *metrics);
    bool (*count_processes)(uint32_t gpu, uint32_t *count);
    bool (*energy)(uint32_t gpu, uint64_t *steps, float *microjoules_per_step);
    bool (*temperature)(uint32_t gpu, uint32_t sensor, int64_t *millidegrees);
} wg_smi;

/* NULL if the library is absent, or does not start. */
const wg_smi *wg_open_amd_smi(void);
const wg_smi *wg_open_rocm_smi(void);

#endif
