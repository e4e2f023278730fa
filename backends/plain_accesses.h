/* The accesses.h of a back end without special instructions. cuda/accesses.h explains the names.
 * device.h must come first. */
#ifndef WG_PLAIN_ACCESSES_H
#define WG_PLAIN_ACCESSES_H

#include <stdint.h>

namespace wg
{

WG_DEVICE uint32_t shared_address(const void *shared)
{
    return static_cast<uint32_t>(static_cast<const char *>(shared) - block_shared<char>());
}

template <class T>
WG_DEVICE T &shared_at(uint32_t address)
{
    return *reinterpret_cast<T *>(block_shared<char>() + address);
}

struct hinted_loads {
    explicit WG_DEVICE hinted_loads(bool /*evicts_first*/)
    {
    }

    static WG_DEVICE void start_copy(uint32_t address, const void *global)
    {
        wg::start_copy(&shared_at<char>(address), global);
    }

    template <class Pack>
    static WG_DEVICE Pack load(const Pack *global)
    {
        return *global;
    }
};

} // namespace wg

#endif
