/* A product of integer matrices, whose tiles `warpgauge tune matmul.cu` fits to the GPU. */

// %RANGE% TUNE_ROWS_PER_THREAD rows 2:10:2
// %RANGE% TUNE_COLUMNS_PER_THREAD cols 2:10:2
// %RANGE% TUNE_THREADS_X x 8:24:8
// %RANGE% TUNE_THREADS_Y y 8:24:8

#include <warpgauge/bench.hpp>

/* Base, and any build without a tuned header. */
#ifndef TUNE_ROWS_PER_THREAD
#define TUNE_ROWS_PER_THREAD 4
#define TUNE_COLUMNS_PER_THREAD 4
#define TUNE_THREADS_X 16
#define TUNE_THREADS_Y 16
#endif

constexpr uint32_t ROWS = TUNE_ROWS_PER_THREAD, COLUMNS = TUNE_COLUMNS_PER_THREAD;
constexpr uint32_t THREADS_X = TUNE_THREADS_X, THREADS_Y = TUNE_THREADS_Y;
constexpr uint32_t HEIGHT = ROWS * THREADS_Y, WIDTH = COLUMNS * THREADS_X, DEPTH = 16;

__global__ void matmul(const uint32_t *a, const uint32_t *b, uint32_t *c, uint32_t n)
{
    __shared__ uint32_t a_tile[HEIGHT][DEPTH + 1], b_tile[DEPTH][WIDTH];
    const uint32_t x = threadIdx.x, y = threadIdx.y;
    const uint32_t top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH;
    uint32_t sums[ROWS][COLUMNS] = {};
    for (uint32_t start = 0; start < n; start += DEPTH) {
        for (uint32_t i = y * THREADS_X + x; i < HEIGHT * DEPTH; i += THREADS_X * THREADS_Y) {
            const uint32_t row = top + i / DEPTH, k = start + i % DEPTH;
            a_tile[i / DEPTH][i % DEPTH] = row < n && k < n ? a[uint64_t{row} * n + k] : 0;
        }
        for (uint32_t i = y * THREADS_X + x; i < DEPTH * WIDTH; i += THREADS_X * THREADS_Y) {
            const uint32_t k = start + i / WIDTH, column = left + i % WIDTH;
            b_tile[i / WIDTH][i % WIDTH] = k < n && column < n ? b[uint64_t{k} * n + column] : 0;
        }
        __syncthreads();
        for (uint32_t k = 0; k < DEPTH; ++k)
            for (uint32_t i = 0; i < ROWS; ++i)
                for (uint32_t j = 0; j < COLUMNS; ++j)
                    sums[i][j] += a_tile[i * THREADS_Y + y][k] * b_tile[k][j * THREADS_X + x];
        __syncthreads();
    }
    for (uint32_t i = 0; i < ROWS; ++i) {
        for (uint32_t j = 0; j < COLUMNS; ++j) {
            const uint32_t row = top + i * THREADS_Y + y, column = left + j * THREADS_X + x;
            if (row < n && column < n)
                c[uint64_t{row} * n + column] = sums[i][j];
        }
    }
}

static std::vector<uint32_t> times(const std::vector<uint32_t> &matrix,
                                   const std::vector<uint32_t> &vector)
{
    std::vector<uint32_t> product(vector.size());
    for (size_t row = 0; row < vector.size(); ++row)
        for (size_t k = 0; k < vector.size(); ++k)
            product[row] += matrix[row * vector.size() + k] * vector[k];
    return product;
}

static void set_up(warpgauge::state &s)
{
    const uint64_t n = s.get_count("n"), items = wg_multiply(s, n, n);
    const auto a = s.input<uint32_t>("a", items);
    const auto b = s.input<uint32_t>("b", items);
    const auto c = s.output<uint32_t>("c", items);
    const auto side = static_cast<uint32_t>(n);
    s.launch([=](warpgauge::stream stream) {
        return wg_launch(matmul, dim3((side + WIDTH - 1) / WIDTH, (side + HEIGHT - 1) / HEIGHT),
                         dim3(THREADS_X, THREADS_Y), stream, a.data(), b.data(), c.data(), side);
    });
    /* Every variant is checked, so the check should be quick. Freivalds's: c v = a (b v). */
    s.check([=] {
        std::vector<uint32_t> v(n);
        for (uint32_t i = 0; i < side; ++i)
            v[i] = i * 2654435761U | 1;
        return times(c.to_host(), v) == times(a.to_host(), times(b.to_host(), v));
    });
}

int main(int argc, char **argv)
{
    warpgauge::program program;
    program.add("matmul", set_up).count_axis("n", "1000,1536", "24,50");
    return program.run(argc, argv);
}
