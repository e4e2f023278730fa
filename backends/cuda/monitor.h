/* Throttling and other processes, as NVML sees them. */
#ifndef WG_MONITOR_H
#define WG_MONITOR_H

#include <warpgauge/backend.h>

/* Sets the device's `monitor` and `driver`, if the driver has NVML. */
void wg_open_monitor(const char *pci_bus_id, wg_device *device);
void wg_close_monitor(void);

/* 0 without NVML. */
uint32_t wg_monitor_marks(void);

#endif
