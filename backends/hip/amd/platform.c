#include "hip/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "families.h"
#include "gpu/uuid.h"

enum { AMD_VENDOR_ID = 0x1002 };

/* Before ROCm 6 the rate cannot be asked for. AMD's counters run at 25 to 100 MHz. Assuming the
 * fastest is safe: on a slower one a hold only takes longer to time out. */
static uint32_t wall_clock_khz(int ordinal)
{
    int khz = 0;
#if HIP_VERSION_MAJOR >= 6
    hipDeviceGetAttribute(&khz, hipDeviceAttributeWallClockRate, ordinal);
#else
    (void)ordinal;
#endif
    return khz > 0 ? (uint32_t)khz : 100000;
}

/* A figure of the PCI device, as the kernel shows it; 0 if it does not. */
static unsigned pci_figure(const char *bus_id, const char *name)
{
    char path[128];
    char text[16] = "";
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/%s", bus_id, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const bool has_text = fgets(text, sizeof text, file) != NULL;
    fclose(file);
    return has_text ? (unsigned)strtoul(text, NULL, 16) : 0;
}

/* Without libdrm's table, ROCm calls a model "AMD Radeon Graphics", or nothing. A history belongs
 * to a name, so one without a number gets the model's PCI id and revision. */
static void name_model(const char *reported, const char *bus_id, wg_device *device)
{
    const bool is_blank = !reported[strspn(reported, " ")];
    snprintf(device->name, sizeof device->name, "%s", is_blank ? device->architecture : reported);
    if (strpbrk(reported, "0123456789"))
        return;
    /* A partition's function is ROCm's invention, and unknown to the kernel. */
    char address[32];
    snprintf(address, sizeof address, "%s", bus_id);
    if (pci_figure(address, "vendor") != AMD_VENDOR_ID)
        snprintf(address, sizeof address, "%.*s.0", (int)strcspn(bus_id, "."), bus_id);
    const unsigned model = pci_figure(address, "device");
    if (model)
        snprintf(device->name, sizeof device->name, "%.160s%s%s [%x:%04x rev %02x]",
                 is_blank ? "" : reported, is_blank ? "" : " ", device->architecture, AMD_VENDOR_ID,
                 model, pci_figure(address, "revision"));
}

wg_hip_platform wg_describe_platform(const hipDeviceProp_t *properties, int ordinal,
                                     const char *bus_id, wg_device *device)
{
    /* Features follow the name, as in gfx90a:sramecc+:xnack-. */
    snprintf(device->architecture, sizeof device->architecture, "%.*s",
             (int)strcspn(properties->gcnArchName, ":"), properties->gcnArchName);
    name_model(properties->name, bus_id, device);
    hipUUID uuid = {{0}};
    /* A failure is cleared, or the next launch would report it as its own. */
    if (hipDeviceGetUuid(&uuid, ordinal) == hipSuccess)
        wg_set_amd_uuid(device, uuid.bytes);
    else
        (void)hipGetLastError();
    const wg_amd_family *family = wg_amd_family_of(device->architecture);
    /* The flush writes twice the cache's size, because a cache need not evict its oldest line. */
    return (wg_hip_platform){.flush_bytes = 2 * ((uint64_t)family->last_cache_mib << 20),
                             .transfers_per_clock = family->transfers_per_clock,
                             .hold = {.clock_khz = wall_clock_khz(ordinal)}};
}

uint32_t wg_most_shared_bytes(int ordinal)
{
    int bytes = 1;
    hipDeviceGetAttribute(&bytes, hipDeviceAttributeMaxSharedMemoryPerBlock, ordinal);
    return (uint32_t)bytes;
}
