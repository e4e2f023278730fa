/* A sum by warp shuffles and atomics. The same source runs on CUDA, HIP and the emulator. */
#include <numeric>
#include <vector>
#include <warpgauge/bench.h>
#include <warpgauge/kernel.h>

struct job {
    const uint32_t *in;
    unsigned long long *sum;
    uint64_t count;
};

static __global__ void clear(job j)
{
    *j.sum = 0;
}

static __global__ void warp_sum(job j)
{
    unsigned long long sum = 0;
    const uint64_t stride = uint64_t{gridDim.x} * blockDim.x;
    for (uint64_t i = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < j.count; i += stride)
        sum += j.in[i];
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(WG_ALL_LANES, sum, distance);
    if (static_cast<int>(threadIdx.x) % warpSize == 0)
        atomicAdd(j.sum, sum);
}

static wg_error launch(const wg_call *call)
{
    const job &j = *static_cast<const job *>(call->args);
    const wg_error error = wg_launch(clear, 1, 1, call->stream, j);
    return error ? error : wg_launch(warp_sum, (j.count + 8191) / 8192, 256, call->stream, j);
}

static void setup(wg_case *c, void *args)
{
    const uint64_t n = wg_axis_count(c, "elements");
    *static_cast<job *>(args) = {
        static_cast<const uint32_t *>(wg_input(c, "in", WG_UINT32, n, {})),
        static_cast<unsigned long long *>(wg_output(c, "sum", WG_UINT64, 1)), n};
    wg_set_items(c, n);
}

static void check(wg_case *c, const void *args)
{
    const job &j = *static_cast<const job *>(args);
    std::vector<uint32_t> in(j.count);
    unsigned long long sum = 0;
    if (wg_copy(c, in.data(), j.in, 4 * j.count) && wg_copy(c, &sum, j.sum, sizeof sum) &&
        sum != std::accumulate(in.begin(), in.end(), 0ULL))
        wg_fail(c, "%llu is not the sum of in", sum);
}

int main(int argc, char **argv)
{
    static const wg_axis axes[] = {WG_ELEMENTS_AXIS, {}};
    static const wg_impl rows[] = {{.name = "mine", .launch = launch}, {}};
    const wg_impl_table impls[] = {[] { return &rows[0]; }, nullptr};
    const wg_benchmark benchmark = {"warp_sum", axes, impls, sizeof(job), setup, nullptr, check};
    return wg_main(&benchmark, argc, argv);
}
