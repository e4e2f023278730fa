/* `make lint` puts this before each baseline. clang-tidy walks through all of rocPRIM that a type
 * instantiates, which takes minutes for all types. An integer and a float reach all of our code. */
#ifndef WG_LINT_TYPES_H
#define WG_LINT_TYPES_H

#include <warpgauge/types.h>

#undef WG_FOR_EACH_TYPE
#define WG_FOR_EACH_TYPE(X) X(WG_UINT8, uint8_t) X(WG_DOUBLE, double)

#endif
