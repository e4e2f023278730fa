/* The harness with all algorithms. Each algorithm's header also stands alone. */
#ifndef WARPGAUGE_ALGORITHMS_H
#define WARPGAUGE_ALGORITHMS_H

#include <warpgauge/bench.h>
#include <warpgauge/merge.h>
#include <warpgauge/reduce.h>
#include <warpgauge/scan.h>
#include <warpgauge/search.h>
#include <warpgauge/select.h>
#include <warpgauge/sort.h>
#include <warpgauge/topk.h>
#include <warpgauge/transform.h>

#endif
