/* Asks ROCm SMI about throttling, other processes, energy and heat. It is optional, so its
 * functions are declared here and loaded at run time. Its releases have only ever added fields at
 * the end of a struct. */
#include "gpu/monitor.h"

#include <stdio.h>

#include "families.h"
#include "gpu/load_function.h"

enum { RSMI_SUCCESS = 0, RSMI_DRIVER_COMPONENT = 0, MAX_PROCESSES = 256, MAX_GPUS = 128 };
enum { RSMI_EDGE_SENSOR = 0, RSMI_JUNCTION_SENSOR = 1, RSMI_CURRENT_TEMPERATURE = 0 };

/* rsmi_gpu_metrics_t. A field that the GPU lacks is all ones, and one that the library lacks is not
 * written. */
typedef struct gpu_metrics {
    uint8_t before_status[68];
    uint32_t throttle_status; /* up to MI200, and Radeons */
    uint8_t before_residencies[360];
    uint64_t throttle_residencies[5]; /* from MI300: how long each limit has applied so far */
    uint8_t room_to_grow[64 << 10];
} gpu_metrics;

/* rsmi_process_info_t */
typedef struct process_info {
    uint32_t id;
    uint64_t unused[3];
} process_info;

static struct {
    int (*init)(uint64_t flags);
    int (*shut_down)(void);
    int (*version)(int component, char *text, uint32_t bytes);
    int (*count_gpus)(uint32_t *count);
    int (*pci_id)(uint32_t gpu, uint64_t *id);
    int (*metrics)(uint32_t gpu, gpu_metrics *metrics);
    int (*processes)(process_info *processes, uint32_t *count);
    int (*gpus_of_process)(uint32_t process, uint32_t *gpus, uint32_t *count);
    /* These two may be NULL. */
    int (*energy)(uint32_t gpu, uint64_t *steps, float *microjoules_per_step, uint64_t *time);
    int (*temperature)(uint32_t gpu, uint32_t sensor, int metric, int64_t *millidegrees);
    bool is_open;
    uint32_t gpu;
    uint32_t stuck_bits;
    uint64_t residency;
} smi;

/* The GPU is found by its bus id, because SMI's numbering ignores HIP_VISIBLE_DEVICES. */
static bool find_gpu(const char *pci_bus_id)
{
    uint32_t count = 0;
    smi.count_gpus(&count);
    for (smi.gpu = 0; smi.gpu < count; ++smi.gpu) {
        uint64_t id = 0;
        char prefix[32];
        if (smi.pci_id(smi.gpu, &id) != RSMI_SUCCESS)
            continue;
        snprintf(prefix, sizeof prefix, "%04x:%02x:%02x.", (unsigned)(id >> 32),
                 (unsigned)(id >> 8 & 0xFF), (unsigned)(id >> 3 & 0x1F));
        if (strncasecmp(pci_bus_id, prefix, strlen(prefix)) == 0)
            return true;
    }
    return false;
}

/* Whether the GPU is throttled now, or has been since the last call. */
static bool is_throttled(void)
{
    static gpu_metrics metrics;
    if (smi.metrics(smi.gpu, &metrics) != RSMI_SUCCESS)
        return false;
    const uint64_t earlier = smi.residency;
    smi.residency = 0;
    for (size_t i = 0; i < sizeof metrics.throttle_residencies / sizeof(uint64_t); ++i)
        smi.residency += metrics.throttle_residencies[i];
    return smi.residency != earlier ||
           (metrics.throttle_status != UINT32_MAX && (metrics.throttle_status & ~smi.stuck_bits));
}

/* Processes are only counted: in a container our own id differs from the one that the driver
 * reports. One of them is this process. */
static uint32_t count_processes(void)
{
    process_info processes[MAX_PROCESSES];
    uint32_t listed = MAX_PROCESSES;
    uint32_t count = 0;
    if (smi.processes(processes, &listed) != RSMI_SUCCESS)
        return 0;
    for (uint32_t i = 0; i < listed; ++i) {
        uint32_t gpus[MAX_GPUS];
        uint32_t gpu_count = MAX_GPUS;
        if (smi.gpus_of_process(processes[i].id, gpus, &gpu_count) == RSMI_SUCCESS)
            for (uint32_t j = 0; j < gpu_count; ++j)
                count += gpus[j] == smi.gpu;
    }
    return count;
}

void wg_open_monitor(const char *pci_bus_id, wg_device *device)
{
    void *library = dlopen("librocm_smi64.so", RTLD_NOW);
    if (!library || !load_function(library, "rsmi_init", &smi.init) ||
        !load_function(library, "rsmi_shut_down", &smi.shut_down) ||
        !load_function(library, "rsmi_version_str_get", &smi.version) ||
        !load_function(library, "rsmi_num_monitor_devices", &smi.count_gpus) ||
        !load_function(library, "rsmi_dev_pci_id_get", &smi.pci_id) ||
        !load_function(library, "rsmi_dev_gpu_metrics_info_get", &smi.metrics) ||
        !load_function(library, "rsmi_compute_process_info_get", &smi.processes) ||
        !load_function(library, "rsmi_compute_process_gpus_get", &smi.gpus_of_process) ||
        smi.init(0) != RSMI_SUCCESS)
        return;
    load_function(library, "rsmi_dev_energy_count_get", &smi.energy);
    load_function(library, "rsmi_dev_temp_metric_get", &smi.temperature);
    smi.version(RSMI_DRIVER_COMPONENT, device->driver, sizeof device->driver);
    smi.is_open = find_gpu(pci_bus_id);
    if (!smi.is_open) {
        smi.shut_down();
        return;
    }
    device->monitor = "rocm_smi";
    smi.stuck_bits = wg_amd_family_of(device->architecture)->stuck_throttle_bits;
    /* Reads the counters once, so that throttling before this run does not count. */
    is_throttled();
}

void wg_close_monitor(void)
{
    if (smi.is_open)
        smi.shut_down();
    smi.is_open = false;
}

uint32_t wg_monitor_marks(void)
{
    if (!smi.is_open)
        return 0;
    return (is_throttled() ? WG_MARK_THROTTLED : 0U) |
           (count_processes() > 1 ? WG_MARK_SHARED_GPU : 0U);
}

bool wg_monitor_energy(double *joules)
{
    uint64_t steps = 0;
    float microjoules_per_step = 0;
    uint64_t time = 0;
    if (!smi.is_open || !smi.energy ||
        smi.energy(smi.gpu, &steps, &microjoules_per_step, &time) != RSMI_SUCCESS ||
        steps == UINT64_MAX)
        return false;
    *joules = 1e-6 * (double)microjoules_per_step * (double)steps;
    return true;
}

static bool read_sensor(uint32_t sensor, double *celsius)
{
    int64_t millidegrees = 0;
    if (smi.temperature(smi.gpu, sensor, RSMI_CURRENT_TEMPERATURE, &millidegrees) != RSMI_SUCCESS)
        return false;
    *celsius = 1e-3 * (double)millidegrees;
    return true;
}

/* Not every GPU has both sensors. */
bool wg_monitor_temperature(double *celsius)
{
    return smi.is_open && smi.temperature &&
           (read_sensor(RSMI_JUNCTION_SENSOR, celsius) || read_sensor(RSMI_EDGE_SENSOR, celsius));
}
