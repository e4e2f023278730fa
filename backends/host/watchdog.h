/* Finds a block of a user's kernel that does not end. It counts the processor time of the host
 * thread, so neither a busy machine nor a debugger sets it off. */
#ifndef WG_HOST_WATCHDOG_H
#define WG_HOST_WATCHDOG_H

#include <ctime>

#include <warpgauge/types.h>

namespace wg
{

/* Watches while it lives. Only one may live at a time. */
class watchdog
{
  public:
    watchdog() = default;
    watchdog(const watchdog &) = delete;
    ~watchdog();

    wg_error start();

    static void begin_block();

    /* An error once the block is overdue. If it does not come to ask, the process is ended. */
    static wg_error verdict();

  private:
    timer_t timer = {};
    bool has_timer = false;
};

} // namespace wg

#endif
