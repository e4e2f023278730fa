/* The emulator runs one thing at a time, and may start a dependent kernel before the one that it
 * follows. So a trace lays the entries' running times end to end, in the order of their launches.
 */
#include "trace.h"

#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "activity.h"
#include "symbols.h"

namespace
{

using function = void (*)();

struct traced {
    wg_activity activity;
    function kernel;
    double seconds;
    double stretch_start;
};

std::atomic<bool> is_tracing;
std::mutex trace_mutex;
std::vector<traced> entries;
std::vector<wg_activity> handed_over;
std::map<function, std::string> symbols;

size_t add(const wg_activity &activity, function kernel)
{
    const std::lock_guard<std::mutex> lock(trace_mutex);
    entries.push_back({activity, kernel, 0, 0});
    return entries.size() - 1;
}

const char *symbol_of(function kernel)
{
    std::string &symbol = symbols[kernel];
    if (symbol.empty()) {
        char *found = wg_symbol_of(kernel);
        symbol = found ? found : "kernel";
        std::free(found);
    }
    return symbol.c_str();
}

} // namespace

wg_error wg_start_trace(void)
{
    is_tracing = true;
    return nullptr;
}

wg_error wg_read_trace(const wg_activity **activities, size_t *count)
{
    const std::lock_guard<std::mutex> lock(trace_mutex);
    handed_over.clear();
    uint64_t now = 0;
    for (traced &ran : entries) {
        if (ran.kernel)
            ran.activity.name = symbol_of(ran.kernel);
        ran.activity.start_ns = now;
        now += static_cast<uint64_t>(1e9 * ran.seconds);
        ran.activity.end_ns = now;
        handed_over.push_back(ran.activity);
    }
    entries.clear();
    *activities = handed_over.data();
    *count = handed_over.size();
    return nullptr;
}

void wg_stop_trace(void)
{
    const std::lock_guard<std::mutex> lock(trace_mutex);
    is_tracing = false;
    entries.clear();
}

size_t wg_trace_kernel(const wg_emulated_launch *launch)
{
    if (!is_tracing)
        return WG_UNTRACED;
    wg_activity activity = wg_activity_named(nullptr);
    activity.grid[0] = launch->blocks;
    activity.block[0] = launch->threads;
    activity.grid[1] = activity.grid[2] = activity.block[1] = activity.block[2] = 1;
    /* A user's kernel has static arrays for its shared memory, whose size nobody tells us. */
    if (!launch->own_shape)
        activity.shared_bytes = launch->shared_bytes;
    for (size_t i = 0; launch->own_shape && i < 3; ++i) {
        activity.grid[i] = launch->own_shape->grid[i];
        activity.block[i] = launch->own_shape->block[i];
    }
    return add(activity,
               launch->kernel ? launch->kernel : reinterpret_cast<function>(launch->body));
}

size_t wg_trace_transfer(const char *name)
{
    return is_tracing ? add(wg_activity_named(name), nullptr) : WG_UNTRACED;
}

void wg_begin_stretch(size_t entry)
{
    if (entry == WG_UNTRACED)
        return;
    const std::lock_guard<std::mutex> lock(trace_mutex);
    if (entry < entries.size())
        entries[entry].stretch_start = wg_monotonic_seconds();
}

void wg_end_stretch(size_t entry)
{
    if (entry == WG_UNTRACED)
        return;
    const std::lock_guard<std::mutex> lock(trace_mutex);
    if (entry < entries.size())
        entries[entry].seconds += wg_monotonic_seconds() - entries[entry].stretch_start;
}
