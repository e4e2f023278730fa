/* Stands in for AMD SMI. $STAND_IN_AMD_SMI lists what happens, and is read in every call. The
 * machine has a whole GPU at 0001:c3:00.0, and one of four partitions at 0000:c3:00. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "amd_smi_types.h"

enum { PARTITIONS = 4, WHOLE = PARTITIONS, BUSY_PARTITION = 2 };

static char sockets[2];
static char gpus[PARTITIONS + 1];
int stand_in_open_count;

static bool is_happening(const char *event)
{
    const char *events = getenv("STAND_IN_AMD_SMI");
    return events && strstr(events, event);
}

static uint32_t number_of(amdsmi_processor_handle handle)
{
    return (uint32_t)((char *)handle - gpus);
}

/* Only a GPU's first partition has sensors. */
static amdsmi_status_t status_of_sensor(amdsmi_processor_handle handle)
{
    if (stand_in_open_count == 0)
        return AMDSMI_STATUS_NOT_INIT;
    if (is_happening("unsupported") || number_of(handle) % PARTITIONS != 0)
        return AMDSMI_STATUS_NOT_SUPPORTED;
    return is_happening("forbidden") ? AMDSMI_STATUS_NO_PERM : AMDSMI_STATUS_SUCCESS;
}

#define FUNCTION(name, ...)                                                                        \
    amdsmi_status_t name(__VA_ARGS__);                                                             \
    amdsmi_status_t name(__VA_ARGS__)

FUNCTION(amdsmi_init, uint64_t init_flags)
{
    if (init_flags != AMDSMI_INIT_AMD_GPUS || is_happening("no_driver"))
        return AMDSMI_STATUS_DRIVER_NOT_LOADED;
    ++stand_in_open_count;
    return AMDSMI_STATUS_SUCCESS;
}

FUNCTION(amdsmi_shut_down, void)
{
    --stand_in_open_count;
    return AMDSMI_STATUS_SUCCESS;
}

/* Before ROCm 7 the first field had another name. */
FUNCTION(amdsmi_get_lib_version, amdsmi_version_t *version)
{
    const uint32_t first = is_happening("future_release") ? 28 : AMDSMI_LIB_VERSION_MAJOR;
    memset(version, 0, sizeof *version);
    memcpy(version, &first, sizeof first);
    return is_happening("no_release") ? AMDSMI_STATUS_INVAL : AMDSMI_STATUS_SUCCESS;
}

FUNCTION(amdsmi_get_gpu_kfd_info, amdsmi_processor_handle processor_handle, amdsmi_kfd_info_t *info)
{
    return AMDSMI_STATUS_NOT_SUPPORTED;
}

static amdsmi_status_t list(char *first, uint32_t total, uint32_t *count, void **handles)
{
    if (!handles || *count > total)
        *count = total;
    for (uint32_t i = 0; handles && i < *count; ++i)
        handles[i] = first + i;
    return AMDSMI_STATUS_SUCCESS;
}

FUNCTION(amdsmi_get_socket_handles, uint32_t *socket_count, amdsmi_socket_handle *socket_handles)
{
    return is_happening("no_sockets") ? AMDSMI_STATUS_INVAL
                                      : list(sockets, sizeof sockets, socket_count, socket_handles);
}

FUNCTION(amdsmi_get_processor_handles, amdsmi_socket_handle socket_handle,
         uint32_t *processor_count, amdsmi_processor_handle *processor_handles)
{
    return socket_handle == sockets ? list(gpus, PARTITIONS, processor_count, processor_handles)
                                    : list(gpus + WHOLE, 1, processor_count, processor_handles);
}

FUNCTION(amdsmi_get_gpu_bdf_id, amdsmi_processor_handle processor_handle, uint64_t *bdfid)
{
    const uint64_t number = number_of(processor_handle);
    *bdfid = 0xC300 |
             (number == WHOLE ? UINT64_C(1) << 32 : number << (is_happening("high_bits") ? 28 : 0));
    return is_happening("no_address") ? AMDSMI_STATUS_NOT_SUPPORTED : AMDSMI_STATUS_SUCCESS;
}

FUNCTION(amdsmi_get_gpu_driver_info, amdsmi_processor_handle processor_handle,
         amdsmi_driver_info_t *info)
{
    memset(info, 'x', sizeof *info);
    if (!is_happening("long_version"))
        snprintf(info->driver_version, sizeof info->driver_version, "6.16.6");
    return status_of_sensor(processor_handle);
}

/* The counter of cycles always grows, and is no sign of throttling. */
FUNCTION(amdsmi_get_gpu_metrics_info, amdsmi_processor_handle processor_handle,
         amdsmi_gpu_metrics_t *pgpu_metrics)
{
    static uint64_t cycles;
    static uint64_t power_residency = 1000;
    static uint64_t memory_residency = 7;
    memset(pgpu_metrics, 0xFF, sizeof *pgpu_metrics);
    if (is_happening("radeon")) {
        pgpu_metrics->throttle_status = is_happening("power_limit") ? 3 : 2;
    } else {
        pgpu_metrics->accumulation_counter = ++cycles;
        pgpu_metrics->ppt_residency_acc = power_residency += is_happening("power_limit");
        pgpu_metrics->hbm_thm_residency_acc = memory_residency += is_happening("hot_memory");
    }
    return status_of_sensor(processor_handle);
}

FUNCTION(amdsmi_get_gpu_process_list, amdsmi_processor_handle processor_handle,
         uint32_t *max_processes, amdsmi_proc_info_t *list)
{
    if (*max_processes > 0 && !list)
        return AMDSMI_STATUS_INVAL;
    *max_processes =
        number_of(processor_handle) == BUSY_PARTITION || is_happening("neighbour") ? 2 : 1;
    return status_of_sensor(gpus);
}

FUNCTION(amdsmi_get_energy_count, amdsmi_processor_handle processor_handle,
         uint64_t *energy_accumulator, float *counter_resolution, uint64_t *timestamp)
{
    *energy_accumulator = is_happening("radeon") ? UINT64_MAX : 8000000;
    *counter_resolution = 15.25F;
    *timestamp = 1;
    return status_of_sensor(processor_handle);
}

/* In degrees, where ROCm SMI has thousandths. */
FUNCTION(amdsmi_get_temp_metric, amdsmi_processor_handle processor_handle,
         amdsmi_temperature_type_t sensor_type, amdsmi_temperature_metric_t metric,
         int64_t *temperature)
{
    const bool is_hotspot = sensor_type == AMDSMI_TEMPERATURE_TYPE_HOTSPOT;
    *temperature = is_hotspot ? 61 : 48;
    return metric != AMDSMI_TEMP_CURRENT || (is_hotspot && is_happening("no_hotspot"))
               ? AMDSMI_STATUS_NOT_SUPPORTED
               : status_of_sensor(processor_handle);
}
