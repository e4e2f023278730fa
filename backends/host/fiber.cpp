#include "fiber.h"

#include <boost/context/fiber.hpp>
#include <cstdint>
#include <new>
#include <sys/mman.h>

namespace context = boost::context;

namespace wg
{

struct fiber {
    context::fiber self;
    context::fiber scheduler;
    void (*body)(const void *closure);
    const void *closure;
    fiber *next_idle;
    fiber *next_made;
};

namespace
{

/* Fibers never end, so that their stacks stay warm and unwinding is never needed. */
fiber *idle_fibers;
fiber *made_fibers;
fiber *running_fiber;

/* No guard pages: one for each fiber would exceed vm.max_map_count. */
struct small_stack {
    static context::stack_context allocate()
    {
        constexpr size_t BYTES = 64 << 10;
        constexpr size_t CACHE_LINE = 64;
        static size_t stack_count;
        void *base = mmap(nullptr, BYTES, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (base == MAP_FAILED)
            throw std::bad_alloc();
        /* Equal offsets would put the tops of all stacks in one cache set. */
        context::stack_context stack;
        stack.size = BYTES - stack_count++ * 5 % 256 * CACHE_LINE;
        stack.sp = static_cast<char *>(base) + stack.size;
        return stack;
    }

    static void deallocate(const context::stack_context & /*stack*/)
    {
    }
};

fiber *make_fiber()
{
    fiber *made = new fiber{};
    made->next_made = made_fibers;
    made_fibers = made;
    made->self = context::fiber(std::allocator_arg, small_stack(),
                                [made](context::fiber &&scheduler) -> context::fiber {
                                    made->scheduler = std::move(scheduler);
                                    for (;;) {
                                        made->body(made->closure);
                                        made->body = nullptr;
                                        suspend_running_fiber();
                                    }
                                });
    return made;
}

} // namespace

fiber *take_fiber(void (*body)(const void *closure), const void *closure)
{
    fiber *taken = idle_fibers ? idle_fibers : make_fiber();
    idle_fibers = taken->next_idle;
    taken->body = body;
    taken->closure = closure;
    return taken;
}

bool resume_fiber(fiber *resumed)
{
    running_fiber = resumed;
    resumed->self = std::move(resumed->self).resume();
    if (resumed->body)
        return true;
    resumed->next_idle = idle_fibers;
    idle_fibers = resumed;
    return false;
}

void suspend_running_fiber()
{
    fiber *suspended = running_fiber;
    suspended->scheduler = std::move(suspended->scheduler).resume();
}

} // namespace wg
