/* The reduction's policy. reduce.cu explains the algorithm, and policies.h the notation. */
#ifndef WG_REDUCE_POLICY_H
#define WG_REDUCE_POLICY_H

#include "policies.h"

#define WG_FIELDS_OF_reduce(FIELD, item_bytes)                                                     \
    /* Atomics or two launches: the threads of a block. */                                         \
    FIELD(uint32_t, threads, 256, WHOLE_WAVES, TUNE(tpb, "128, 256, 512, 1024"))                   \
    /* The packs of a thread, within the next two bounds. */                                       \
    FIELD(uint32_t, thread_packs, 8, AT_LEAST(1), TUNE(packs, "4, 8, 16, 32"))                     \
    /* Threads take fewer packs to give each multiprocessor this many blocks. */                   \
    FIELD(uint32_t, min_blocks, 8, WITHIN(1, 256), TUNE(bmin, "1, 2, 4, 8"))                       \
    /* The most blocks for each multiprocessor. */                                                 \
    FIELD(uint32_t, max_blocks, 256, WITHIN(1, 256), TUNE(bmax, "8, 32, 64, 128, 256"))            \
    /* Inputs up to this size take one block. */                                                   \
    FIELD(uint32_t, block_max_bytes, 8 << 10, ANY, FIXED)                                          \
    /* Inputs up to this size take one cluster, if the device has clusters. */                     \
    FIELD(uint32_t, cluster_max_bytes, 512 << 10, ANY, FIXED)                                      \
    /* One block, or a cluster: the most threads of a block. */                                    \
    FIELD(uint32_t, small_threads, 512, WHOLE_WAVES, FIXED)                                        \
    /* Atomics or two launches: inputs up to this size are the first that the L2 evicts. */        \
    FIELD(uint32_t, evict_first_max_bytes, 192 << 20, ANY, FIXED)                                  \
    /* Sums of 32- or 64-bit integers take atomics for inputs up to this size. */                  \
    FIELD(uint32_t, atomics_max_bytes, 256 << 20, ANY, FIXED)

#define WG_RULES_OF_reduce(n) WG_RULES_OF_FIELDS(reduce, n)
WG_DECLARE_POLICY(reduce)

#define WG_TUNING_OF_reduce .benchmark = "reduce", .subalgos = "sum, custom"

#endif
