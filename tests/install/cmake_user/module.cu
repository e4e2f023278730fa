/* A user's shared object with the static harness and a kernel of ours inside it. */
#include <warpgauge/algorithms.h>

#ifdef NAME
#include <own.h>
#else
#define NAME "unnamed"
#endif

extern "C" int run_benchmark(wg_benchmark *benchmark, int argc, char **argv)
{
    static const wg_impl_table impls[] = {wg_scan_native, nullptr};
    benchmark->algo = NAME;
    benchmark->impls = impls;
    return wg_main(benchmark, argc, argv);
}
