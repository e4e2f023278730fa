/* The kinds of kernels that users have, in one source for CUDA, HIP and the emulator. */
#include "on_device.h"

constexpr unsigned TILE = 16;

static __global__ void __launch_bounds__(TILE *TILE)
    multiply(const float *__restrict__ a, const float *__restrict__ b, float *c, unsigned n)
{
    __shared__ float of_a[TILE][TILE];
    static __shared__ float of_b[TILE][TILE];
    const unsigned x = threadIdx.x, y = threadIdx.y;
    const unsigned row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (unsigned start = 0; start < n; start += TILE) {
        of_a[y][x] = row < n && start + x < n ? __ldg(&a[row * n + start + x]) : 0;
        of_b[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (unsigned k = 0; k < TILE; ++k)
            sum = fmaf(of_a[y][k], of_b[k][x], sum);
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

TEST(a_tiled_matrix_product)
{
    constexpr unsigned N = 37;
    const auto a = random_items<float>(N * N, 9), b = random_items<float>(N * N, 9);
    std::vector<float> expected(N * N);
    for (unsigned i = 0; i < N * N * N; ++i)
        expected[i / N] += a[i / N / N * N + i % N] * b[i % N * N + i / N % N];
    const buffer<float> c(N * N);
    launch(multiply, {dim3(3, 3), dim3(TILE, TILE)}, buffer<float>(a).items, buffer<float>(b).items,
           c.items, N);
    assert_true(c.read() == expected);
}

/* The block's last warp may be partial. */
static __global__ void sum_by_warps(const float4 *in, unsigned count, float *total)
{
    const unsigned lanes = min(wave_width(), blockDim.x - (threadIdx.x - lane()));
    float sum = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += in[i].x + in[i].y + in[i].z + in[i].w;
    for (unsigned distance = wave_width() / 2; distance > 0; distance /= 2) {
        const float other = __shfl_down_sync(WG_ALL_LANES, sum, distance);
        sum += lane() + distance < lanes ? other : 0;
    }
    if (lane() == 0)
        atomicAdd(total, sum);
}

TEST(a_warp_reduction_in_blocks_of_any_size)
{
    const auto items = random_items<float>(4000, 100);
    const auto *in = reinterpret_cast<const float4 *>(buffer<float>(items).items);
    for (const unsigned threads : {1U, 7U, 32U, 33U, 100U, 1000U, 1024U}) {
        const buffer<float> total(1);
        launch(sum_by_warps, {3, threads}, in, 1000U, total.items);
        assert_true(total.read()[0] == std::accumulate(items.begin(), items.end(), 0.0F));
    }
}

WG_EXTERN_SHARED(unsigned, bins);

static __global__ void histogram(const unsigned *in, unsigned count, unsigned *out,
                                 unsigned bin_count)
{
    extern __shared__ unsigned bins[]; /* NOLINT(readability-redundant-declaration) */
    for (unsigned bin = threadIdx.x; bin < bin_count; bin += blockDim.x)
        bins[bin] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[in[i]], 1U);
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < bin_count; bin += blockDim.x)
        atomicAdd(&out[bin], bins[bin]);
}

TEST(a_histogram_in_dynamic_shared_memory)
{
    for (const unsigned bin_count : {1U, 300U, 16384U}) {
        const auto items = random_items<unsigned>(5000, bin_count);
        std::vector<unsigned> expected(bin_count);
        for (const unsigned item : items)
            ++expected[item];
        const buffer<unsigned> out(bin_count);
        launch(histogram, {5, 96, bin_count * sizeof(unsigned)}, buffer<unsigned>(items).items,
               5000U, out.items, bin_count);
        assert_true(out.read() == expected);
    }
}

namespace images
{

WG_EXTERN_SHARED(unsigned char, bytes);

/* Each layer along z is an image. Threads outside it return before the barrier. */
template <class T>
__global__ void stencil(const T *in, T *out, uint2 size)
{
    extern __shared__ unsigned char bytes[]; /* NOLINT(readability-redundant-declaration) */
    T *tile = reinterpret_cast<T *>(bytes);
    const unsigned x = blockIdx.x * (blockDim.x - 2) + threadIdx.x;
    const unsigned y = blockIdx.y * (blockDim.y - 2) + threadIdx.y;
    if (x >= size.x || y >= size.y)
        return;
    const unsigned at = ((blockIdx.z * blockDim.z + threadIdx.z) * size.y + y) * size.x + x;
    const unsigned own = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    tile[own] = in[at];
    __syncthreads();
    if (threadIdx.x % (blockDim.x - 1) && threadIdx.y % (blockDim.y - 1) && x + 1 < size.x &&
        y + 1 < size.y)
        out[at] = tile[own - 1] + 2 * tile[own + 1] + 3 * tile[own - blockDim.x] +
                  4 * tile[own + blockDim.x];
}

} // namespace images

TEST(a_stencil_over_a_grid_of_three_dimensions)
{
    constexpr unsigned X = 29, Y = 14, Z = 6;
    const auto in = random_items<double>(X * Y * Z, 1000);
    std::vector<double> expected(in.size());
    for (unsigned i = 0; i < in.size(); ++i)
        if (i % X % (X - 1) && i / X % Y % (Y - 1))
            expected[i] = in[i - 1] + 2 * in[i + 1] + 3 * in[i - X] + 4 * in[i + X];
    const buffer<double> out(in.size());
    launch(images::stencil<double>, {dim3(4, 3, 3), dim3(10, 7, 2), 140 * sizeof(double)},
           buffer<double>(in).items, out.items, make_uint2(X, Y));
    assert_true(out.read() == expected);
}

static __global__ void keep_odd(const unsigned *in, unsigned count, unsigned *out, unsigned *kept)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const bool keeps = i < count && in[i] % 2;
    const wg_lane_mask keepers = __ballot_sync(WG_ALL_LANES, keeps);
    if (!keeps)
        return;
    const auto rank = static_cast<unsigned>(__popcll(keepers & ((1ULL << lane()) - 1)));
    const auto leader = static_cast<int>(__ffsll(static_cast<long long>(keepers))) - 1;
    unsigned start = 0;
    if (rank == 0)
        start = atomicAdd(kept, static_cast<unsigned>(__popcll(keepers)));
    out[__shfl_sync(keepers, start, leader) + rank] = in[i];
}

TEST(a_stream_compaction)
{
    auto items = random_items<unsigned>(1234, 1000);
    const buffer<unsigned> out(items.size()), kept(1);
    launch(keep_odd, {8, 160}, buffer<unsigned>(items).items, 1234U, out.items, kept.items);
    auto found = out.read();
    found.resize(kept.read()[0]);
    items.erase(
        std::remove_if(items.begin(), items.end(), [](unsigned item) { return item % 2 == 0; }),
        items.end());
    assert_true(std::is_permutation(items.begin(), items.end(), found.begin(), found.end()));
}

/* Sixteen lanes take a row, and those without a row leave. */
static __global__ void softmax(float *matrix, unsigned rows, unsigned columns)
{
    const unsigned row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows)
        return;
    float *own = matrix + row * columns;
    float most = -INFINITY, sum = 0;
    for (unsigned i = threadIdx.x; i < columns; i += 16)
        most = fmaxf(most, own[i]);
    for (int bit = 8; bit > 0; bit /= 2)
        most = max(most, __shfl_xor_sync(WG_ALL_LANES, most, bit, 16));
    for (unsigned i = threadIdx.x; i < columns; i += 16)
        sum += own[i] = __expf(own[i] - most);
    for (int bit = 8; bit > 0; bit /= 2)
        sum += __shfl_xor_sync(WG_ALL_LANES, sum, bit, 16);
    for (unsigned i = threadIdx.x; i < columns; i += 16)
        own[i] = __fdividef(own[i], sum);
}

TEST(a_softmax)
{
    constexpr unsigned ROWS = 13, COLUMNS = 50;
    const auto in = random_items<float>(ROWS * COLUMNS, 200);
    const buffer<float> matrix(in);
    launch(softmax, {2, dim3(16, 8)}, matrix.items, ROWS, COLUMNS);
    const auto out = matrix.read();
    for (unsigned i = 0; i < in.size(); ++i) {
        double sum = 0;
        for (unsigned column = 0; column < COLUMNS; ++column)
            sum += exp(double{in[i - i % COLUMNS + column]} - in[i]);
        assert_near(out[i], 1 / sum, 1e-5);
    }
}

static __device__ unsigned finished_blocks;

/* The block that finishes last adds up the others' sums, and leaves the counter at 0. */
static __global__ void sum_in_one_pass(const int *in, volatile int *of_blocks, int *total)
{
    __shared__ int sums[128];
    sums[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (half < wave_width())
            __syncwarp();
        else
            __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    bool is_last = false;
    if (threadIdx.x == 0) {
        of_blocks[blockIdx.x] = sums[0];
        __threadfence();
        is_last = atomicInc(&finished_blocks, gridDim.x - 1) == gridDim.x - 1;
    }
    if (__syncthreads_or(is_last) && threadIdx.x < gridDim.x)
        atomicAdd(total, of_blocks[threadIdx.x]);
}

TEST(a_reduction_that_the_last_block_finishes)
{
    for (const unsigned blocks : {9U, 1U, 70U}) {
        const auto items = random_items<int>(blocks * 128, 1000);
        const buffer<int> total(1);
        launch(sum_in_one_pass, {blocks, 128}, buffer<int>(items).items, buffer<int>(blocks).items,
               total.items);
        assert_int_equal(total.read()[0], std::accumulate(items.begin(), items.end(), 0));
    }
}

/* The first lane of each warp waits for that of the next warp. */
static __global__ void relay(unsigned *turn, unsigned *order)
{
    const unsigned own = (blockDim.x - 1 - threadIdx.x) / wave_width();
    if (lane() != 0)
        return;
    while (atomicAdd(turn, 0U) != own)
        __threadfence();
    order[own] = atomicAdd(turn, 1U) + 1;
}

TEST(warps_wait_for_each_other_through_atomics)
{
    const buffer<unsigned> order(4);
    launch(relay, {1, 4 * device.wave_width}, buffer<unsigned>(1).items, order.items);
    assert_true(order.read() == std::vector<unsigned>({1, 2, 3, 4}));
}

/* Each lane holds its own number, so a shuffle returns the lane that it read. */
static __global__ void name_sources(int4 *out, int operand, int width)
{
    const auto own = static_cast<int>(lane());
    const auto distance = static_cast<unsigned>(operand);
    const int indexed = __shfl_sync(WG_ALL_LANES, own, operand, width);
    const double up = __shfl_up_sync(WG_ALL_LANES, own + 0.5, distance, width);
    const long long down = __shfl_down_sync(WG_ALL_LANES, own * (1LL << 40), distance, width);
    out[threadIdx.x] = make_int4(indexed, static_cast<int>(up), static_cast<int>(down >> 40),
                                 __shfl_xor_sync(WG_ALL_LANES, own, operand, width));
}

TEST(shuffles_keep_to_their_width)
{
    const auto lanes = static_cast<int>(device.wave_width);
    const buffer<int4> out(device.wave_width);
    for (int width = 1; width <= lanes; width *= 2)
        for (int operand = 0; operand < lanes; ++operand) {
            launch(name_sources, {1, lanes}, out.items, operand, width);
            const auto read = out.read();
            for (int own = 0; own < lanes; ++own) {
                const int4 &got = read[static_cast<size_t>(own)];
                assert_int_equal(got.x, own / width * width + operand % width);
                assert_int_equal(got.y, own % width < operand ? own : own - operand);
                assert_int_equal(got.z, own % width + operand >= width ? own : own + operand);
                assert_int_equal(got.w,
                                 (own ^ operand) / width > own / width ? own : own ^ operand);
            }
        }
}

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_tiled_matrix_product),
        cmocka_unit_test(a_warp_reduction_in_blocks_of_any_size),
        cmocka_unit_test(a_histogram_in_dynamic_shared_memory),
        cmocka_unit_test(a_stencil_over_a_grid_of_three_dimensions),
        cmocka_unit_test(a_stream_compaction),
        cmocka_unit_test(a_softmax),
        cmocka_unit_test(a_reduction_that_the_last_block_finishes),
        cmocka_unit_test(warps_wait_for_each_other_through_atomics),
        cmocka_unit_test(shuffles_keep_to_their_width),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
