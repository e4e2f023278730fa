/* A tiled matrix product over three sizes, with FLOP/s and a tolerance. */
#include <limits>
#include <warpgauge/bench.hpp>

constexpr uint32_t TILE = 16;

template <class T>
__global__ void matmul(const T *a, const T *b, T *c, uint64_t n)
{
    __shared__ T a_tile[TILE][TILE], b_tile[TILE][TILE];
    const uint32_t x = threadIdx.x, y = threadIdx.y;
    const uint64_t row = uint64_t{blockIdx.y} * TILE + y, column = uint64_t{blockIdx.x} * TILE + x;
    T sum = 0;
    for (uint64_t start = 0; start < n; start += TILE) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (uint32_t k = 0; k < TILE; ++k)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

template <class T>
static void set_up(warpgauge::state &s)
{
    const uint64_t n = s.get_count("n"), items = wg_multiply(s, n, n);
    const auto a = s.input<T>("a", items, warpgauge::between(-1, 1));
    const auto b = s.input<T>("b", items, warpgauge::between(-1, 1));
    const auto c = s.output<T>("c", items);
    s.set_rate("FLOP/s", 2 * static_cast<double>(items) * static_cast<double>(n));

    const auto tiles = static_cast<uint32_t>((n + TILE - 1) / TILE);
    s.launch([=](warpgauge::stream stream) {
        return wg_launch(matmul<T>, dim3(tiles, tiles), dim3(TILE, TILE), stream, a.data(),
                         b.data(), c.data(), n);
    });

    const auto product = [=] {
        const std::vector<T> left = a.to_host(), right = b.to_host();
        std::vector<double> sums(items);
        for (uint64_t row = 0; row < n; ++row)
            for (uint64_t k = 0; k < n; ++k)
                for (uint64_t column = 0; column < n; ++column)
                    sums[row * n + column] += double{left[row * n + k]} * right[k * n + column];
        return sums;
    };
    /* Terms cancel, so a small sum can have the rounding errors of a large one. */
    const double rounding = 4 * static_cast<double>(n) * std::numeric_limits<T>::epsilon();
    s.expect(c, product, {rounding, rounding});
}

int main(int argc, char **argv)
{
    warpgauge::program program;
    program
        .add<float, double>("matmul",
                            [](warpgauge::state &s, auto zero) { set_up<decltype(zero)>(s); })
        .count_axis("n", "256,512,1024", "16,40,64");
    return program.run(argc, argv);
}
