#include "watchdog.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace wg
{
namespace
{

constexpr double DEFAULT_SECONDS = 20;
constexpr uint32_t TICKS_ALLOWED = 4;
constexpr char OVERDUE[] =
    "a block does not end within WARPGAUGE_BLOCK_TIMEOUT seconds (default 20). On the emulator it "
    "cannot wait for a later block, and it can wait for its own threads only in a loop with an "
    "atomic, a fence or __nanosleep";

std::atomic<uint32_t> ticks_of_block;

/* Runs on a thread of its own. Nothing can take the processor from a fiber that only spins. */
void tick(sigval /*unused*/)
{
    if (++ticks_of_block > 2 * TICKS_ALLOWED) {
        std::fprintf(stderr, "warpgauge: %s\n", OVERDUE);
        std::_Exit(EXIT_FAILURE);
    }
}

} // namespace

watchdog::~watchdog()
{
    if (has_timer)
        timer_delete(timer);
}

wg_error watchdog::start()
{
    double seconds = DEFAULT_SECONDS;
    if (const char *given = std::getenv("WARPGAUGE_BLOCK_TIMEOUT")) {
        char *end = nullptr;
        seconds = std::strtod(given, &end);
        if (end == given || *end || !(seconds >= 0 && seconds <= 1e9))
            return "WARPGAUGE_BLOCK_TIMEOUT must be a number of seconds, or 0 for no limit";
    }
    begin_block();
    sigevent event = {};
    event.sigev_notify = SIGEV_THREAD;
    event.sigev_notify_function = tick;
    /* Where the system has no timer to give, kernels run unwatched. */
    has_timer = seconds > 0 && timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    if (has_timer) {
        constexpr long SECOND = 1000000000;
        const auto nanoseconds = static_cast<long>(seconds / TICKS_ALLOWED * SECOND);
        const timespec period = {nanoseconds / SECOND, nanoseconds % SECOND};
        const itimerspec ticking = {period, period};
        timer_settime(timer, 0, &ticking, nullptr);
    }
    return nullptr;
}

void watchdog::begin_block()
{
    ticks_of_block.store(0, std::memory_order_relaxed);
}

wg_error watchdog::verdict()
{
    return ticks_of_block.load(std::memory_order_relaxed) > TICKS_ALLOWED ? OVERDUE : nullptr;
}

} // namespace wg
