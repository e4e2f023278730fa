/* AMD SMI, as of ROCm 6.3 and later. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "gpu/load_function.h"
#include "smi.h"

enum { INIT_AMD_GPUS = 1 << 1 };

/* Release 27, of ROCm 10, widened counters that lie before the residencies. A later one may move
 * any field again, and a wrong field would mark every row as throttled. */
enum { WIDENED_RELEASE = 27, WIDENED_BYTES = 16, LAST_KNOWN_RELEASE = 27 };

/* amdsmi_version_t starts with the number in the library's file name. */
typedef struct library_version {
    uint32_t release;
    uint64_t room_to_grow[8];
} library_version;

/* amdsmi_driver_info_t starts with the version. Its strings have grown from release to release. */
typedef struct driver_info {
    char version[4096];
} driver_info;

static struct {
    int (*init)(uint64_t flags);
    int (*shut_down)(void);
    int (*version)(library_version *version);
    int (*sockets)(uint32_t *count, void **sockets);
    int (*processors)(void *socket, uint32_t *count, void **processors);
    int (*pci_address)(void *gpu, uint64_t *address);
    /* These may be NULL. */
    int (*driver)(void *gpu, driver_info *info);
    int (*metrics)(void *gpu, wg_gpu_metrics *metrics);
    int (*processes)(void *gpu, uint32_t *count, void *list);
    int (*energy)(void *gpu, uint64_t *steps, float *microjoules_per_step, uint64_t *time);
    int (*temperature)(void *gpu, uint32_t sensor, int metric, int64_t *degrees);
    uint32_t release;
    void *gpus[WG_SMI_MAX_GPUS];
} library;

static void close_library(void)
{
    library.shut_down();
}

static bool driver_version(uint32_t gpu, char *text, uint32_t bytes)
{
    driver_info info = {{0}};
    if (!library.driver || library.driver(library.gpus[gpu], &info) != WG_SMI_SUCCESS ||
        !info.version[0])
        return false;
    snprintf(text, bytes, "%.*s", (int)bytes - 1, info.version);
    return true;
}

static bool pci_address(uint32_t gpu, uint64_t *address)
{
    return library.pci_address(library.gpus[gpu], address) == WG_SMI_SUCCESS;
}

static bool read_metrics(uint32_t gpu, wg_gpu_metrics *metrics)
{
    if (!library.metrics || library.release > LAST_KNOWN_RELEASE ||
        library.metrics(library.gpus[gpu], metrics) != WG_SMI_SUCCESS)
        return false;
    if (library.release >= WIDENED_RELEASE)
        memmove(metrics->throttle_residencies,
                (const char *)metrics + offsetof(wg_gpu_metrics, throttle_residencies) +
                    WIDENED_BYTES,
                sizeof metrics->throttle_residencies);
    return true;
}

/* Given no room, it only counts. */
static bool count_processes(uint32_t gpu, uint32_t *count)
{
    *count = 0;
    return library.processes && library.processes(library.gpus[gpu], count, NULL) == WG_SMI_SUCCESS;
}

static bool read_energy(uint32_t gpu, uint64_t *steps, float *microjoules_per_step)
{
    uint64_t time = 0;
    return library.energy &&
           library.energy(library.gpus[gpu], steps, microjoules_per_step, &time) == WG_SMI_SUCCESS;
}

static bool read_temperature(uint32_t gpu, uint32_t sensor, int64_t *millidegrees)
{
    int64_t degrees = 0;
    if (!library.temperature ||
        library.temperature(library.gpus[gpu], sensor, WG_CURRENT_TEMPERATURE, &degrees) !=
            WG_SMI_SUCCESS)
        return false;
    *millidegrees = 1000 * degrees;
    return true;
}

/* A socket has a processor for each partition. */
static uint32_t list_gpus(void)
{
    void *sockets[WG_SMI_MAX_GPUS];
    uint32_t socket_count = WG_SMI_MAX_GPUS;
    uint32_t count = 0;
    if (library.sockets(&socket_count, sockets) != WG_SMI_SUCCESS)
        return 0;
    for (uint32_t i = 0; i < socket_count && count < WG_SMI_MAX_GPUS; ++i) {
        uint32_t added = WG_SMI_MAX_GPUS - count;
        if (library.processors(sockets[i], &added, library.gpus + count) == WG_SMI_SUCCESS)
            count += added;
    }
    return count;
}

const wg_smi *wg_open_amd_smi(void)
{
    static wg_smi smi = {"amd_smi",       0,           close_library,
                         driver_version,  pci_address, read_metrics,
                         count_processes, read_energy, read_temperature};
    /* The name without a number comes only with the headers, on some systems. */
    static const char *const files[] = {"libamd_smi.so", "libamd_smi.so.27", "libamd_smi.so.26",
                                        "libamd_smi.so.25", "libamd_smi.so.24"};
    void *file = NULL;
    for (size_t i = 0; !file && i < sizeof files / sizeof *files; ++i)
        file = dlopen(files[i], RTLD_NOW);
    /* Earlier releases lack this function, and are not known to have the same arguments. */
    if (!file || !dlsym(file, "amdsmi_get_gpu_kfd_info") ||
        !load_function(file, "amdsmi_init", &library.init) ||
        !load_function(file, "amdsmi_shut_down", &library.shut_down) ||
        !load_function(file, "amdsmi_get_lib_version", &library.version) ||
        !load_function(file, "amdsmi_get_socket_handles", &library.sockets) ||
        !load_function(file, "amdsmi_get_processor_handles", &library.processors) ||
        !load_function(file, "amdsmi_get_gpu_bdf_id", &library.pci_address) ||
        library.init(INIT_AMD_GPUS) != WG_SMI_SUCCESS)
        return NULL;
    load_function(file, "amdsmi_get_gpu_driver_info", &library.driver);
    load_function(file, "amdsmi_get_gpu_metrics_info", &library.metrics);
    load_function(file, "amdsmi_get_gpu_process_list", &library.processes);
    load_function(file, "amdsmi_get_energy_count", &library.energy);
    load_function(file, "amdsmi_get_temp_metric", &library.temperature);
    library_version version = {0};
    library.release = library.version(&version) == WG_SMI_SUCCESS ? version.release : UINT32_MAX;
    smi.gpu_count = list_gpus();
    return &smi;
}
