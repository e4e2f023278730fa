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

} // namespace

wg_error wg_launch_hold(wg_hold_flags *flags, uint32_t number, wg_stream stream)
{
    return wg::launch(hold, {1, 1}, stream, flags, number);
}
