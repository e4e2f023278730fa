/* CUB's reduction through a policy of our own, against CUB's choice: `warpgauge tune
 * cub_reduce.cu`. It needs the CUDA back end. */

// %RANGE% TUNE_ITEMS_PER_THREAD ipt 7:24:1
// %RANGE% TUNE_THREADS_PER_BLOCK tpb 128:1024:32

/* Later releases of CCCL deprecate DispatchReduce. */
#define CCCL_IGNORE_DEPRECATED_API
#include <numeric>

#include <cub/device/device_reduce.cuh>
#include <warpgauge/bench.hpp>

#if TUNE_BASE
template <class T>
static cudaError_t sum(void *scratch, size_t &bytes, const T *in, T *out, uint32_t count,
                       cudaStream_t stream)
{
    return cub::DeviceReduce::Sum(scratch, bytes, in, out, count, stream);
}
#else
template <class T>
struct policies {
    struct MaxPolicy : cub::ChainedPolicy<500, MaxPolicy, MaxPolicy> {
        using ReducePolicy =
            cub::AgentReducePolicy<TUNE_THREADS_PER_BLOCK, TUNE_ITEMS_PER_THREAD, T, 4,
                                   cub::BLOCK_REDUCE_WARP_REDUCTIONS, cub::LOAD_LDG>;
        using SingleTilePolicy = ReducePolicy;
        using SegmentedReducePolicy = ReducePolicy;
        using ReduceNondeterministicPolicy = ReducePolicy;
    };
};

template <class T>
static cudaError_t sum(void *scratch, size_t &bytes, const T *in, T *out, uint32_t count,
                       cudaStream_t stream)
{
    using dispatch = cub::DispatchReduce<const T *, T *, uint32_t, cuda::std::plus<>, T, T,
                                         cuda::std::identity, policies<T>>;
    return dispatch::Dispatch(scratch, bytes, in, out, count, {}, T{}, stream);
}
#endif

template <class T>
static void set_up(warpgauge::state &s)
{
    const uint64_t items = s.get_count("elements");
    if (items > INT32_MAX)
        return s.skip("more than 2^31 - 1 elements");
    const auto count = static_cast<uint32_t>(items);
    const auto in = s.input<T>("in", count);
    const auto out = s.output<T>("out", 1);
    /* While cases are planned there is no device for CUB to ask. */
    size_t scratch_bytes = 0;
    if (out.data())
        sum(nullptr, scratch_bytes, in.data(), out.data(), count, nullptr);
    s.launch("native", scratch_bytes, [=](warpgauge::stream stream, void *scratch) mutable {
        return sum(scratch, scratch_bytes, in.data(), out.data(), count, stream);
    });
    s.expect(out, [=](uint64_t) {
        const std::vector<T> all = in.to_host();
        return std::accumulate(all.begin(), all.end(), T{});
    });
}

int main(int argc, char **argv)
{
    warpgauge::program program;
    program
        .add<uint32_t, uint64_t>("reduce",
                                 [](warpgauge::state &s, auto zero) { set_up<decltype(zero)>(s); })
        .size_axis("elements", "2^20,2^24");
    return program.run(argc, argv);
}
