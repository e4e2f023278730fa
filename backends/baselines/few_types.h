/* Put before a vendor's baseline with -include, for a quick check of it. Each type instantiates
 * much of the vendor's library, but an integer and a float reach most of our code. Never measure
 * with it. */
#ifndef WG_FEW_TYPES_H
#define WG_FEW_TYPES_H

#include <warpgauge/types.h>

#undef WG_FOR_EACH_TYPE
#define WG_FOR_EACH_TYPE(X) X(WG_INT32, int32_t) X(WG_DOUBLE, double)

#endif
