/* A sum by warp shuffles and atomics. The same source runs on CUDA, HIP and the emulator. */
#include <numeric>
#include <warpgauge/bench.hpp>

__global__ void clear(unsigned long long *total)
{
    *total = 0;
}

__global__ void warp_sum(const uint32_t *in, uint64_t n, unsigned long long *total)
{
    unsigned long long sum = 0;
    const uint64_t stride = uint64_t{gridDim.x} * blockDim.x;
    for (uint64_t i = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride)
        sum += in[i];
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(WG_ALL_LANES, sum, distance);
    if (static_cast<int>(threadIdx.x) % warpSize == 0)
        atomicAdd(total, sum);
}

int main(int argc, char **argv)
{
    warpgauge::program program;
    const auto body = [](warpgauge::state &s) {
        const uint64_t n = s.get_count("elements");
        const auto in = s.input<uint32_t>("in", n);
        const auto total = s.output<unsigned long long>("total", 1);
        s.launch([=](warpgauge::stream stream) {
            if (const wg_error error = wg_launch(clear, 1, 1, stream, total.data()))
                return error;
            return wg_launch(warp_sum, (n + 8191) / 8192, 256, stream, in.data(), n, total.data());
        });
        s.expect(total, [=](uint64_t) {
            const auto items = in.to_host();
            return std::accumulate(items.begin(), items.end(), 0ULL);
        });
    };
    program.add("warp_sum", body).size_axis("elements", "2^20,2^24,2^28", "2^16");
    return program.run(argc, argv);
}
