#include "families.h"

#include <string.h>

enum { HOTSPOT_THROTTLE_BIT = 1 << 1 };

static const wg_amd_family families[] = {{"gfx906", 4, 2, 0},                     /* MI50 */
                                         {"gfx908", 8, 2, 0},                     /* MI100 */
                                         {"gfx90a", 8, 2, 0},                     /* MI200 */
                                         {"gfx94", 256, 4, 0},                    /* MI300 */
                                         {"gfx95", 256, 4, 0},                    /* MI350 */
                                         {"gfx10", 128, 0, 0},                    /* RDNA 1 and 2 */
                                         {"gfx11", 96, 0, HOTSPOT_THROTTLE_BIT},  /* RDNA 3 */
                                         {"gfx120", 64, 0, HOTSPOT_THROTTLE_BIT}, /* RDNA 4 */
                                         {"", 256, 0, 0}};

const wg_amd_family *wg_amd_family_of(const char *architecture)
{
    const wg_amd_family *family = families;
    while (strncmp(architecture, family->prefix, strlen(family->prefix)) != 0)
        ++family;
    return family;
}
