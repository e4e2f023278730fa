/* Throttling, other processes, energy and heat, as the vendor's management library sees them. */
#ifndef WG_MONITOR_H
#define WG_MONITOR_H

#include <warpgauge/backend.h>

/* Sets the device's `monitor` and `driver`, if the machine has the library. */
void wg_open_monitor(const char *pci_bus_id, wg_device *device);
void wg_close_monitor(void);

/* The WG_MARK_ bits that apply now; 0 without the library. */
uint32_t wg_monitor_marks(void);

/* As wg_backend's `read_energy` and `read_temperature`. */
bool wg_monitor_energy(double *joules);
bool wg_monitor_temperature(double *celsius);

#endif
