/* What the stand-in needs of AMD SMI's header, where that is not installed. It is that of ROCm 7,
 * or with STAND_IN_ROCM_10 that of ROCm 10. Runs of fields that it does not use are arrays. */
#ifndef WG_AMD_SMI_TYPES_H
#define WG_AMD_SMI_TYPES_H

#if __has_include(<amd_smi/amdsmi.h>)
#include <amd_smi/amdsmi.h>
#else
#include <stdint.h>

#ifdef STAND_IN_ROCM_10
#define AMDSMI_LIB_VERSION_MAJOR 27
typedef uint64_t stand_in_counter;
#else
#define AMDSMI_LIB_VERSION_MAJOR 26
typedef uint32_t stand_in_counter;
#endif

typedef enum {
    AMDSMI_STATUS_SUCCESS = 0,
    AMDSMI_STATUS_INVAL = 1,
    AMDSMI_STATUS_NOT_SUPPORTED = 2,
    AMDSMI_STATUS_NO_PERM = 10,
    AMDSMI_STATUS_NOT_INIT = 32,
    AMDSMI_STATUS_DRIVER_NOT_LOADED = 34
} amdsmi_status_t;

enum { AMDSMI_INIT_AMD_GPUS = 1 << 1 };
typedef enum {
    AMDSMI_TEMPERATURE_TYPE_EDGE,
    AMDSMI_TEMPERATURE_TYPE_HOTSPOT
} amdsmi_temperature_type_t;
typedef enum { AMDSMI_TEMP_CURRENT } amdsmi_temperature_metric_t;
typedef void *amdsmi_socket_handle;
typedef void *amdsmi_processor_handle;
typedef struct amdsmi_proc_info amdsmi_proc_info_t;
typedef struct amdsmi_kfd_info amdsmi_kfd_info_t;

typedef struct {
    uint32_t major_minor_and_release[3];
    const char *build;
} amdsmi_version_t;

typedef struct {
    char driver_version[256];
    char date_and_name[2][256];
} amdsmi_driver_info_t;

typedef struct {
    uint16_t header_temperatures_activities_and_power[12];
    uint64_t energy_and_clock[2];
    uint16_t clocks[14];
    uint32_t throttle_status;
    uint16_t fan_and_link[3];
    stand_in_counter activities[2];
    uint16_t memory_temperatures[4];
    uint64_t firmware_timestamp;
    uint16_t voltages[3];
    uint64_t indep_throttle_status;
    uint16_t power_and_video[5];
    uint32_t clock_locks;
    uint16_t link[2];
    uint64_t bus_and_link_counters[21];
    uint16_t more_clocks_and_jpeg[52];
    stand_in_counter bus_errors[2];
    uint64_t accumulation_counter;
    uint64_t prochot_residency_acc;
    uint64_t ppt_residency_acc;
    uint64_t socket_thm_residency_acc;
    uint64_t vr_thm_residency_acc;
    uint64_t hbm_thm_residency_acc;
    uint64_t of_partitions[512];
} amdsmi_gpu_metrics_t;

#endif
#endif
