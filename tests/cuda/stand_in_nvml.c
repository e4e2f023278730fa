/* Stands in for NVML, whose header a toolkit may lack. With an energy counter, each kernel uses
 * 3 mJ. */
#include "stand_in.h"

enum { SUCCESS = 0, NOT_SUPPORTED = 3, NOT_FOUND = 6, INSUFFICIENT_SIZE = 7 };

#define FUNCTION(name, ...)                                                                        \
    int name(__VA_ARGS__);                                                                         \
    int name(__VA_ARGS__)
#define SUCCEEDS(name, ...)                                                                        \
    FUNCTION(name, __VA_ARGS__)                                                                    \
    {                                                                                              \
        return SUCCESS;                                                                            \
    }

SUCCEEDS(nvmlInit_v2, void)
SUCCEEDS(nvmlShutdown, void)
SUCCEEDS(nvmlSystemGetDriverVersion, char *version, unsigned length)
SUCCEEDS(nvmlDeviceGetCurrentClocksEventReasons, void *device, unsigned long long *reasons)

FUNCTION(nvmlDeviceGetHandleByPciBusId_v2, const char *bus_id, void **device)
{
    *device = &stand_in_kernel_count;
    return SUCCESS;
}

static char instance;

static bool has_instances(void)
{
    return is_happening("mig") || is_happening("mig_neighbour") || is_happening("mig_unknown");
}

FUNCTION(nvmlDeviceGetMigMode, void *device, unsigned *current, unsigned *pending)
{
    *current = *pending = 1;
    return has_instances() ? SUCCESS : NOT_SUPPORTED;
}

FUNCTION(nvmlDeviceGetHandleByUUID, const char *uuid, void **device)
{
    *device = &instance;
    return strcmp(uuid, "MIG-00000000-0000-0000-0000-000000000000") == 0 &&
                   !is_happening("mig_unknown")
               ? SUCCESS
               : NOT_FOUND;
}

/* Under MIG, another instance always has a process. */
FUNCTION(nvmlDeviceGetComputeRunningProcesses_v3, void *device, unsigned *count, void *processes)
{
    const bool is_shared =
        device == &instance ? !is_happening("mig") : has_instances() || is_happening("neighbour");
    *count = is_shared ? 2 : 1;
    return INSUFFICIENT_SIZE;
}

FUNCTION(nvmlDeviceGetTotalEnergyConsumption, void *device, unsigned long long *millijoules)
{
    *millijoules = 3 * *(const uint64_t *)device;
    return is_happening("energy") || has_instances() ? SUCCESS : NOT_SUPPORTED;
}
