#include "hold.h"

#include "device.h"

namespace
{

constexpr uint64_t TIMEOUT_NANOSECONDS = 500'000'000;
/* Even a hold that is released before it starts lets the cache flush settle: less noise. */
constexpr uint64_t MIN_NANOSECONDS = 10'000;

WG_DEVICE uint64_t nanoseconds()
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

WG_KERNEL(1) hold(wg_hold_flags *flags, uint32_t number)
{
    const uint64_t start = nanoseconds();
    while (flags->last_released != number) {
        if (nanoseconds() - start > TIMEOUT_NANOSECONDS) {
            flags->last_expired = number;
            __threadfence_system();
            return;
        }
    }
    while (nanoseconds() - start < MIN_NANOSECONDS) {
    }
}

WG_KERNEL(1) do_nothing()
{
}

} // namespace

wg_error wg_launch_hold(wg_hold_flags *flags, uint32_t number, wg_stream stream)
{
    /* With fewer launches before it, a sample of several kernels takes 1 us more or not, by the
     * process's count of launches modulo 4 (H100, driver 580). A row would get either by chance. */
    constexpr int PADDING_LAUNCHES = 4;
    for (int i = 0; i < PADDING_LAUNCHES; ++i)
        if (wg_error error = wg::launch(do_nothing, {1, 1}, stream))
            return error;
    return wg::launch(hold, {1, 1}, stream, flags, number);
}
