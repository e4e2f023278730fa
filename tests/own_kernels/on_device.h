/* Buffers and launches for tests of kernels that are written as users write them. */
#ifndef WG_TEST_ON_DEVICE_H
#define WG_TEST_ON_DEVICE_H

#include <algorithm>
#include <numeric>
#include <vector>

#include <warpgauge/kernel.h>

extern "C" {
#include "../support/device.h"
#include "../support/test.h"
}

template <class T>
struct buffer {
    size_t count;
    T *items;

    explicit buffer(const std::vector<T> &from)
        : count(from.size()), items(static_cast<T *>(device_zeros(count * sizeof(T))))
    {
        assert_null(backend->copy(items, from.data(), count * sizeof(T)));
    }

    explicit buffer(size_t zeros) : buffer(std::vector<T>(zeros))
    {
    }

    std::vector<T> read() const
    {
        std::vector<T> copy(count);
        assert_null(backend->copy(copy.data(), items, count * sizeof(T)));
        assert_null(backend->synchronize());
        return copy;
    }
};

/* Whole numbers below `limit`, whose sums are exact in any order. */
template <class T>
std::vector<T> random_items(size_t count, uint32_t limit)
{
    std::vector<T> items(count);
    for (T &item : items)
        item = static_cast<T>(random_below(limit));
    return items;
}

template <class Kernel, class... Args>
void launch(Kernel kernel, const wg_grid &grid, Args... args)
{
    wg_error error = wg_launch(kernel, grid, device.stream, args...);
    error = error ? error : backend->synchronize();
    require(!error, "%s", error);
}

inline __device__ unsigned wave_width()
{
    return static_cast<unsigned>(warpSize);
}

inline __device__ unsigned lane()
{
    return threadIdx.x % wave_width();
}

#endif
