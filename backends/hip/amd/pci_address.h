/* A GPU's place on the PCI bus. */
#ifndef WG_PCI_ADDRESS_H
#define WG_PCI_ADDRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Packed as the SMI libraries do. ROCm gives each partition of an MI300 the address of the whole
 * GPU, with the partition's number as its function. Some drivers put that in bits 28 to 31 instead,
 * which HIP does not pass on. */
#define WG_PCI_DEVICE_BITS UINT64_C(0xFFFFFFFF0000FFF8)
#define WG_PCI_FUNCTION_BITS UINT64_C(7)

/* Of a text like 0000:c3:00.0. */
static inline bool wg_parse_pci_address(const char *text, uint64_t *address)
{
    static const struct {
        int shift;
        char end;
    } parts[] = {{32, ':'}, {8, ':'}, {3, '.'}, {0, '\0'}};
    *address = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; ++i) {
        char *end = NULL;
        *address |= (uint64_t)strtoul(text, &end, 16) << parts[i].shift;
        if (end == text || *end != parts[i].end)
            return false;
        text = end + 1;
    }
    return true;
}

#endif
