/* Reusable fibers with small stacks. */
#ifndef WG_FIBER_H
#define WG_FIBER_H

namespace wg
{

struct fiber;

/* A fiber that will call `body` when it is first resumed. */
fiber *take_fiber(void (*body)(const void *closure), const void *closure);

/* Runs it until it suspends. False once `body` has returned: the fiber is then given back. */
bool resume_fiber(fiber *resumed);

void suspend_running_fiber();

} // namespace wg

#endif
