/* Asks NVML about throttling, other processes, energy and heat. NVML comes with the driver, but its
 * header may be absent, so its functions are declared here and loaded at run time. */
#include "gpu/monitor.h"

#include <stdio.h>

#include "gpu/load_function.h"

/* Software power cap, hardware slowdown, software and hardware thermal slowdown, power brake.
 * Idling and clocks that the user set are not throttling. */
enum { THROTTLE_REASONS = 0x04 | 0x08 | 0x20 | 0x40 | 0x80 };
enum { NVML_SUCCESS = 0, NVML_INSUFFICIENT_SIZE = 7, NVML_DIE_SENSOR = 0 };

static struct {
    int (*init)(void);
    int (*shutdown)(void);
    int (*driver_version)(char *text, unsigned bytes);
    int (*find_device)(const char *pci_bus_id, void **device);
    int (*clock_reasons)(void *device, unsigned long long *reasons);
    int (*compute_processes)(void *device, unsigned *count, void *processes);
    int (*energy)(void *device, unsigned long long *millijoules);    /* or NULL */
    int (*temperature)(void *device, int sensor, unsigned *celsius); /* or NULL */
    void *device;
    bool has_instances; /* MIG divides it */
    void *own;          /* the device, or this process's instance of it; NULL if that is unknown */
} nvml;

/* Under MIG the device's own handle gives the processes of all instances, or refuses. CUDA's uuid
 * is then that of the instance. */
static void find_instance(void *library, const wg_device *device)
{
    int (*mig_mode)(void *device, unsigned *current, unsigned *pending) = NULL;
    int (*find_by_uuid)(const char *uuid, void **device) = NULL;
    unsigned current = 0;
    unsigned pending = 0;
    nvml.has_instances = load_function(library, "nvmlDeviceGetMigMode", &mig_mode) &&
                         mig_mode(nvml.device, &current, &pending) == NVML_SUCCESS && current;
    nvml.own = nvml.has_instances ? NULL : nvml.device;
    char uuid[sizeof device->uuid];
    snprintf(uuid, sizeof uuid, "MIG%s", device->uuid + strlen("GPU"));
    if (nvml.has_instances && load_function(library, "nvmlDeviceGetHandleByUUID", &find_by_uuid) &&
        find_by_uuid(uuid, &nvml.own) != NVML_SUCCESS)
        nvml.own = NULL;
}

void wg_open_monitor(const char *pci_bus_id, wg_device *device)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (!library || !load_function(library, "nvmlInit_v2", &nvml.init) ||
        !load_function(library, "nvmlShutdown", &nvml.shutdown) ||
        !load_function(library, "nvmlSystemGetDriverVersion", &nvml.driver_version) ||
        !load_function(library, "nvmlDeviceGetHandleByPciBusId_v2", &nvml.find_device) ||
        !load_function(library, "nvmlDeviceGetComputeRunningProcesses_v3",
                       &nvml.compute_processes) ||
        !(load_function(library, "nvmlDeviceGetCurrentClocksEventReasons", &nvml.clock_reasons) ||
          load_function(library, "nvmlDeviceGetCurrentClocksThrottleReasons",
                        &nvml.clock_reasons)) ||
        nvml.init() != NVML_SUCCESS)
        return;
    load_function(library, "nvmlDeviceGetTotalEnergyConsumption", &nvml.energy);
    load_function(library, "nvmlDeviceGetTemperature", &nvml.temperature);
    nvml.driver_version(device->driver, sizeof device->driver);
    /* The device is found by its bus id, because NVML's numbering ignores CUDA_VISIBLE_DEVICES. */
    if (nvml.find_device(pci_bus_id, &nvml.device) != NVML_SUCCESS) {
        nvml.device = NULL;
        nvml.shutdown();
        return;
    }
    device->monitor = "nvml";
    find_instance(library, device);
}

void wg_close_monitor(void)
{
    if (nvml.device)
        nvml.shutdown();
    nvml.device = NULL;
}

uint32_t wg_monitor_marks(void)
{
    uint32_t marks = 0;
    unsigned long long reasons = 0;
    unsigned processes = 0;
    if (!nvml.device)
        return marks;
    if (nvml.clock_reasons(nvml.device, &reasons) == NVML_SUCCESS && (reasons & THROTTLE_REASONS))
        marks |= WG_MARK_THROTTLED;
    /* Processes are only counted: in a container our own id differs from the one that the driver
     * reports. One of them is this process. */
    if (nvml.own && nvml.compute_processes(nvml.own, &processes, NULL) == NVML_INSUFFICIENT_SIZE &&
        processes > 1)
        marks |= WG_MARK_SHARED_GPU;
    return marks;
}

/* The counter is the whole GPU's, and so says nothing of one instance's work. */
bool wg_monitor_energy(double *joules)
{
    unsigned long long millijoules = 0;
    if (!nvml.device || nvml.has_instances || !nvml.energy ||
        nvml.energy(nvml.device, &millijoules) != NVML_SUCCESS)
        return false;
    *joules = 1e-3 * (double)millijoules;
    return true;
}

bool wg_monitor_temperature(double *celsius)
{
    unsigned degrees = 0;
    if (!nvml.device || !nvml.temperature ||
        nvml.temperature(nvml.device, NVML_DIE_SENSOR, &degrees) != NVML_SUCCESS)
        return false;
    *celsius = degrees;
    return true;
}
