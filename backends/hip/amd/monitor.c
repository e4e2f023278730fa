/* Asks AMD SMI, or else ROCm SMI, about throttling, other processes, energy and heat. */
#include "gpu/monitor.h"

#include <string.h>

#include "families.h"
#include "pci_address.h"
#include "smi.h"

static struct {
    const wg_smi *smi;
    uint32_t package; /* the GPU's first partition, which has the sensors of all */
    uint32_t partitions;
    uint32_t own;
    bool knows_own; /* which of the partitions this process uses */
    uint32_t stuck_bits;
    uint64_t residency; /* 1 more than the sum of the counters; 0 until they have been read */
} monitor;

/* The GPU is found by its address, because SMI's numbering ignores HIP_VISIBLE_DEVICES. */
static bool find_gpu(const wg_smi *smi, uint64_t wanted)
{
    uint64_t lowest = UINT64_MAX;
    uint32_t matches = 0;
    for (uint32_t gpu = 0; gpu < smi->gpu_count; ++gpu) {
        uint64_t address = 0;
        if (!smi->pci_address(gpu, &address) || ((address ^ wanted) & WG_PCI_DEVICE_BITS))
            continue;
        ++monitor.partitions;
        if (address < lowest) {
            lowest = address;
            monitor.package = gpu;
        }
        if (!((address ^ wanted) & WG_PCI_FUNCTION_BITS)) {
            ++matches;
            monitor.own = gpu;
        }
    }
    if (monitor.partitions == 1)
        monitor.own = monitor.package;
    monitor.knows_own = monitor.partitions == 1 || matches == 1;
    return monitor.partitions > 0;
}

/* Whether the GPU is throttled now, or has been since the last call. */
static bool is_throttled(void)
{
    static wg_gpu_metrics metrics;
    if (!monitor.smi->metrics(monitor.package, &metrics))
        return false;
    const uint64_t earlier = monitor.residency;
    monitor.residency = 1;
    for (size_t i = 0; i < sizeof metrics.throttle_residencies / sizeof(uint64_t); ++i)
        if (metrics.throttle_residencies[i] != UINT64_MAX)
            monitor.residency += metrics.throttle_residencies[i];
    return (earlier > 0 && monitor.residency != earlier) ||
           (metrics.throttle_status != UINT32_MAX &&
            (metrics.throttle_status & ~monitor.stuck_bits));
}

/* Processes are only counted: in a container our own id differs from the one that the driver
 * reports. One of them is this process. */
static bool is_shared(void)
{
    uint32_t processes = 0;
    return monitor.knows_own && monitor.smi->count_processes(monitor.own, &processes) &&
           processes > 1;
}

static bool watch_with(const wg_smi *smi, uint64_t address, wg_device *device)
{
    if (!smi)
        return false;
    if (!find_gpu(smi, address)) {
        smi->close();
        return false;
    }
    monitor.smi = smi;
    monitor.stuck_bits = wg_amd_family_of(device->architecture)->stuck_throttle_bits;
    device->monitor = smi->name;
    smi->driver_version(monitor.package, device->driver, sizeof device->driver);
    /* Reads the counters once, so that throttling before this run does not count. */
    is_throttled();
    return true;
}

void wg_open_monitor(const char *pci_bus_id, wg_device *device)
{
    uint64_t address = 0;
    if (wg_parse_pci_address(pci_bus_id, &address) &&
        !watch_with(wg_open_amd_smi(), address, device))
        watch_with(wg_open_rocm_smi(), address, device);
}

void wg_close_monitor(void)
{
    if (monitor.smi)
        monitor.smi->close();
    memset(&monitor, 0, sizeof monitor);
}

uint32_t wg_monitor_marks(void)
{
    if (!monitor.smi)
        return 0;
    return (is_throttled() ? WG_MARK_THROTTLED : 0U) | (is_shared() ? WG_MARK_SHARED_GPU : 0U);
}

/* The counter is the whole package's, and so says nothing of one partition's work. */
bool wg_monitor_energy(double *joules)
{
    uint64_t steps = 0;
    float microjoules_per_step = 0;
    if (monitor.partitions != 1 ||
        !monitor.smi->energy(monitor.package, &steps, &microjoules_per_step) || steps == UINT64_MAX)
        return false;
    *joules = 1e-6 * (double)microjoules_per_step * (double)steps;
    return true;
}

/* Not every GPU has both sensors. */
bool wg_monitor_temperature(double *celsius)
{
    int64_t millidegrees = 0;
    if (!monitor.smi ||
        !(monitor.smi->temperature(monitor.package, WG_JUNCTION_SENSOR, &millidegrees) ||
          monitor.smi->temperature(monitor.package, WG_EDGE_SENSOR, &millidegrees)))
        return false;
    *celsius = 1e-3 * (double)millidegrees;
    return true;
}
