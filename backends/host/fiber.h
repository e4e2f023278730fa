/* Fibers: small stacks between which one CPU thread switches. Most of the emulator's time goes into
 * these switches, so they are inline. */
#ifndef WG_FIBER_H
#define WG_FIBER_H

#include <boost/context/fiber.hpp>

namespace wg
{

/* A large stack holds the 512 KB of local memory that CUDA allows a thread. */
enum stack_size : uint8_t { SMALL_STACK, LARGE_STACK };

struct fiber {
    boost::context::fiber context; /* empty while it runs */
    const char *stack_top;         /* about where it was suspended */
    stack_size size;
};

/* A fiber from the pool. A new one will call `run`, which must never return. One that was given
 * back continues after its last switch_fibers. */
fiber *take_fiber(stack_size size, void (*run)());
void give_back(fiber *idle);

/* Boost hands a suspended fiber's context to the fiber that runs next, which stores it here. */
inline fiber *last_suspended;

/* Suspends `running` until another fiber switches to it. */
inline void switch_fibers(fiber *running, fiber *next)
{
    running->stack_top = static_cast<const char *>(__builtin_frame_address(0));
    last_suspended = running;
    boost::context::fiber suspended = std::move(next->context).resume();
    last_suspended->context.swap(suspended);
}

/* With thousands of fibers, a stack has usually left the cache since it last ran. */
inline void prefetch_stack(const fiber *suspended)
{
    constexpr int CACHE_LINE = 64;
    for (int offset = -2 * CACHE_LINE; offset <= 2 * CACHE_LINE; offset += CACHE_LINE)
        __builtin_prefetch(suspended->stack_top + offset);
}

} // namespace wg

#endif
