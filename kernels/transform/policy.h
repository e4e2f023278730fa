/* The transform's policy. transform.cu explains the algorithm, and policies.h the notation. */
#ifndef WG_TRANSFORM_POLICY_H
#define WG_TRANSFORM_POLICY_H

#include "policies.h"

#define WG_FIELDS_OF_transform(FIELD, item_bytes)                                                  \
    /* The threads of a block. */                                                                  \
    FIELD(uint32_t, threads, 512, WHOLE_WAVES, TUNE(tpb, "128, 256, 512, 1024"))                   \
    /* The same for a small result, which should still reach all multiprocessors. */               \
    FIELD(uint32_t, small_threads, 256, WHOLE_WAVES, TUNE(stpb, "64, 128, 256, 512"))              \
    /* Results up to this size are small. */                                                       \
    FIELD(uint32_t, small_max_bytes, 64 << 20, ANY, FIXED)

#define WG_RULES_OF_transform(n) WG_RULES_OF_FIELDS(transform, n)
WG_DECLARE_POLICY(transform)

#define WG_TUNING_OF_transform .benchmark = "transform"

#endif
