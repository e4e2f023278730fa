#include "fiber.h"

#include <deque>
#include <new>
#include <sys/mman.h>
#include <vector>

namespace context = boost::context;

namespace wg
{
namespace
{

/* No guard pages: one for each fiber would exceed vm.max_map_count. */
struct stack_allocator {
    stack_size size;

    context::stack_context allocate() const
    {
        /* An odd number of pages, and a top that varies, spread the stacks over all sets of the TLB
         * and of the cache. */
        const size_t bytes = size == LARGE_STACK ? 580 << 10 : 68 << 10;
        constexpr size_t CACHE_LINE = 64;
        static size_t stack_count;
        void *base = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (base == MAP_FAILED)
            throw std::bad_alloc();
        /* Most of it is never touched, and should take no memory. */
        if (size == LARGE_STACK)
            madvise(base, bytes, MADV_NOHUGEPAGE);
        context::stack_context stack;
        stack.size = bytes - stack_count++ * 5 % 64 * CACHE_LINE;
        stack.sp = static_cast<char *>(base) + stack.size;
        return stack;
    }

    static void deallocate(const context::stack_context & /*stack*/)
    {
    }
};

struct fiber_pool {
    std::deque<fiber> all;
    std::vector<fiber *> idle[2]; /* by stack_size */
};

/* Never destroyed, because destroying a suspended fiber would unwind its stack. */
fiber_pool &pool()
{
    static fiber_pool *const kept = new fiber_pool;
    return *kept;
}

fiber *make_fiber(stack_size size, void (*run)())
{
    fiber &made = pool().all.emplace_back();
    made.size = size;
    made.context = context::fiber(std::allocator_arg, stack_allocator{size},
                                  [run](context::fiber &&suspended) -> context::fiber {
                                      last_suspended->context.swap(suspended);
                                      run();
                                      return {};
                                  });
    return &made;
}

} // namespace

fiber *take_fiber(stack_size size, void (*run)())
{
    std::vector<fiber *> &idle = pool().idle[size];
    if (idle.empty())
        return make_fiber(size, run);
    fiber *taken = idle.back();
    idle.pop_back();
    if (!idle.empty())
        prefetch_stack(idle.back());
    return taken;
}

void give_back(fiber *idle)
{
    pool().idle[idle->size].push_back(idle);
}

} // namespace wg
