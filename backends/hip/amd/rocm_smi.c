/* ROCm SMI, for the releases of ROCm before AMD SMI. */
#include "gpu/load_function.h"
#include "smi.h"

enum { DRIVER_COMPONENT = 0, MAX_PROCESSES = 256 };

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
    int (*pci_address)(uint32_t gpu, uint64_t *address);
    int (*metrics)(uint32_t gpu, wg_gpu_metrics *metrics);
    int (*processes)(process_info *processes, uint32_t *count);
    int (*gpus_of_process)(uint32_t process, uint32_t *gpus, uint32_t *count);
    /* These two may be NULL. */
    int (*energy)(uint32_t gpu, uint64_t *steps, float *microjoules_per_step, uint64_t *time);
    int (*temperature)(uint32_t gpu, uint32_t sensor, int metric, int64_t *millidegrees);
} library;

static void close_library(void)
{
    library.shut_down();
}

static bool driver_version(uint32_t gpu, char *text, uint32_t bytes)
{
    (void)gpu;
    return library.version(DRIVER_COMPONENT, text, bytes) == WG_SMI_SUCCESS;
}

static bool pci_address(uint32_t gpu, uint64_t *address)
{
    return library.pci_address(gpu, address) == WG_SMI_SUCCESS;
}

static bool read_metrics(uint32_t gpu, wg_gpu_metrics *metrics)
{
    return library.metrics(gpu, metrics) == WG_SMI_SUCCESS;
}

static bool count_processes(uint32_t gpu, uint32_t *count)
{
    process_info processes[MAX_PROCESSES];
    uint32_t listed = MAX_PROCESSES;
    *count = 0;
    if (library.processes(processes, &listed) != WG_SMI_SUCCESS)
        return false;
    for (uint32_t i = 0; i < listed; ++i) {
        uint32_t gpus[WG_SMI_MAX_GPUS];
        uint32_t gpu_count = WG_SMI_MAX_GPUS;
        if (library.gpus_of_process(processes[i].id, gpus, &gpu_count) == WG_SMI_SUCCESS)
            for (uint32_t j = 0; j < gpu_count; ++j)
                *count += gpus[j] == gpu;
    }
    return true;
}

static bool read_energy(uint32_t gpu, uint64_t *steps, float *microjoules_per_step)
{
    uint64_t time = 0;
    return library.energy &&
           library.energy(gpu, steps, microjoules_per_step, &time) == WG_SMI_SUCCESS;
}

static bool read_temperature(uint32_t gpu, uint32_t sensor, int64_t *millidegrees)
{
    return library.temperature &&
           library.temperature(gpu, sensor, WG_CURRENT_TEMPERATURE, millidegrees) == WG_SMI_SUCCESS;
}

const wg_smi *wg_open_rocm_smi(void)
{
    static wg_smi smi = {"rocm_smi",      0,           close_library,
                         driver_version,  pci_address, read_metrics,
                         count_processes, read_energy, read_temperature};
    void *file = dlopen("librocm_smi64.so", RTLD_NOW);
    if (!file || !load_function(file, "rsmi_init", &library.init) ||
        !load_function(file, "rsmi_shut_down", &library.shut_down) ||
        !load_function(file, "rsmi_version_str_get", &library.version) ||
        !load_function(file, "rsmi_num_monitor_devices", &library.count_gpus) ||
        !load_function(file, "rsmi_dev_pci_id_get", &library.pci_address) ||
        !load_function(file, "rsmi_dev_gpu_metrics_info_get", &library.metrics) ||
        !load_function(file, "rsmi_compute_process_info_get", &library.processes) ||
        !load_function(file, "rsmi_compute_process_gpus_get", &library.gpus_of_process) ||
        library.init(0) != WG_SMI_SUCCESS)
        return NULL;
    load_function(file, "rsmi_dev_energy_count_get", &library.energy);
    load_function(file, "rsmi_dev_temp_metric_get", &library.temperature);
    if (library.count_gpus(&smi.gpu_count) != WG_SMI_SUCCESS)
        smi.gpu_count = 0;
    return &smi;
}
