/* HIP has no clusters. Without WG_HAS_CLUSTERS, a caller leaves its kernels for them out. */
#ifndef WG_CLUSTER_H
#define WG_CLUSTER_H

#define WG_HAS_CLUSTERS 0

#endif
