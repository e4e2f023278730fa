/* Reads 16 bytes from any address, as the two packs that hold them. Arrays that are aligned
 * differently can then still move in packs. */
#ifndef WG_SHIFTED_PACKS_CUH
#define WG_SHIFTED_PACKS_CUH

#include "common/packed.cuh"

namespace wg
{

using pack_words = pack<uint32_t, 4>;

WG_ANYWHERE uint32_t bytes_into_pack(const void *address)
{
    return reinterpret_cast<uintptr_t>(address) % PACK_BYTES;
}

/* Both packs must be readable, unless the address is aligned. */
WG_DEVICE pack_words load_shifted(const void *address)
{
    const uint32_t shift = bytes_into_pack(address);
    const pack_words *packs =
        reinterpret_cast<const pack_words *>(static_cast<const char *>(address) - shift);
    const pack_words low = packs[0];
    if (shift == 0)
        return low;
    const pack_words high = packs[1];
    /* Registers cannot be indexed at run time, so the shift goes in steps of 8, 4 and 1 bytes. */
    uint32_t words[8] = {low.at[0],  low.at[1],  low.at[2],  low.at[3],
                         high.at[0], high.at[1], high.at[2], high.at[3]};
    WG_UNROLL
    for (uint32_t step = 2; step > 0; --step) {
        WG_UNROLL
        for (uint32_t j = 0; j < 4 + step; ++j) {
            const uint32_t own = words[j];
            const uint32_t later = words[j + step];
            words[j] = shift & 4 * step ? later : own;
        }
    }
    pack_words shifted;
    WG_UNROLL
    for (uint32_t j = 0; j < 4; ++j)
        shifted.at[j] =
            static_cast<uint32_t>((uint64_t{words[j + 1]} << 32 | words[j]) >> shift % 4 * 8);
    return shifted;
}

} // namespace wg

#endif
