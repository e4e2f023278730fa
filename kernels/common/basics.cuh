/* Arithmetic, bits and thread positions that every kernel needs. */
#ifndef WG_BASICS_CUH
#define WG_BASICS_CUH

#include <string.h>
#include <type_traits>

#include "device.h"

namespace wg
{

using int128_t = wg_int128;
using uint128_t = wg_uint128;

/* In strict C++17, std::is_signed and std::is_integral are false for the 128-bit integers. */
template <class T>
constexpr bool IS_SIGNED = std::is_signed_v<T> || std::is_same_v<T, int128_t>;
template <class T>
constexpr bool IS_INTEGER =
    std::is_integral_v<T> || std::is_same_v<T, int128_t> || std::is_same_v<T, uint128_t>;

template <class T>
WG_ANYWHERE constexpr T min_of(T a, typename as_declared<T>::type b)
{
    return b < a ? b : a;
}

template <class T>
WG_ANYWHERE constexpr T max_of(T a, typename as_declared<T>::type b)
{
    return a < b ? b : a;
}

/* Of two members, `?:` may choose the address. AMD's compiler then keeps their struct on the stack.
 */
template <class T>
WG_DEVICE T choose(bool takes_first, T first, typename as_declared<T>::type second)
{
    return takes_first ? first : second;
}

/* Adds a zero that AMD's compiler cannot see through, which moves the values to vector registers.
 * It would else keep them, and all that follows from them, in scalar registers, which are few. */
template <class... Values>
WG_DEVICE void hide(Values &...values)
{
    uint32_t zero = 0;
    optimization_barrier(zero);
    ((values = static_cast<Values>(values + zero)), ...);
}

WG_ANYWHERE constexpr uint64_t divide_up(uint64_t a, uint64_t b)
{
    return (a + b - 1) / b;
}

WG_ANYWHERE constexpr uint64_t round_up(uint64_t a, uint64_t multiple)
{
    return divide_up(a, multiple) * multiple;
}

/* Rounds down, and gives 0 for 0. */
constexpr uint32_t log2_down(uint64_t value)
{
    return value > 1 ? 1 + log2_down(value / 2) : 0;
}

constexpr uint32_t log2_up(uint64_t value)
{
    return value > 1 ? 1 + log2_down(value - 1) : 0;
}

/* The unsigned integer that has the size of T. */
template <class T>
using bits_t = std::conditional_t<
    sizeof(T) == 1, uint8_t,
    std::conditional_t<
        sizeof(T) == 2, uint16_t,
        std::conditional_t<sizeof(T) == 4, uint32_t,
                           std::conditional_t<sizeof(T) == 16, uint128_t, uint64_t>>>>;

template <class To, class From>
WG_ANYWHERE To bit_cast(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <class T>
WG_ANYWHERE bits_t<T> bits_of(T value)
{
    return bit_cast<bits_t<T>>(value);
}

WG_ANYWHERE constexpr uint64_t low_half(uint128_t bits)
{
    return static_cast<uint64_t>(bits);
}

WG_ANYWHERE constexpr uint64_t high_half(uint128_t bits)
{
    return static_cast<uint64_t>(bits >> 64);
}

WG_ANYWHERE constexpr uint128_t join_halves(uint64_t high, uint64_t low)
{
    return uint128_t{high} << 64 | low;
}

WG_DEVICE uint128_t wave_shuffle(uint128_t value, uint32_t lane)
{
    const uint64_t low = wave_shuffle(low_half(value), lane);
    return join_halves(wave_shuffle(high_half(value), lane), low);
}

WG_DEVICE int128_t wave_shuffle(int128_t value, uint32_t lane)
{
    return static_cast<int128_t>(wave_shuffle(static_cast<uint128_t>(value), lane));
}

/* A template, so that narrower integers still go to device.h's. */
template <class Bits, std::enable_if_t<std::is_same_v<Bits, uint128_t>, int> = 0>
WG_DEVICE uint32_t bit_length(Bits bits)
{
    return high_half(bits) ? 64 + bit_length(high_half(bits)) : bit_length(low_half(bits));
}

/* The member of type T. */
template <class T>
WG_ANYWHERE T value_of(wg_scalar scalar)
{
    static_assert(sizeof(T) <= sizeof scalar);
    T value;
    memcpy(&value, &scalar, sizeof value);
    return value;
}

/* The same for any T. Only a 128-bit integer has a `high` half. */
template <class T>
WG_ANYWHERE T value_of(wg_scalar scalar, uint64_t high)
{
    if constexpr (sizeof(T) == 16)
        return static_cast<T>(join_halves(high, scalar.u64));
    else
        return value_of<T>(scalar);
}

/* COUNT items that are loaded or stored together, in vector accesses of up to 16 bytes. The
 * address must be aligned accordingly. */
template <class T, uint32_t COUNT>
struct alignas(sizeof(T) * COUNT < 16 ? sizeof(T) * COUNT : 16) pack {
    T at[COUNT];
};

template <class Pack>
WG_ANYWHERE bool is_aligned_for(const void *address)
{
    return reinterpret_cast<uintptr_t>(address) % alignof(Pack) == 0;
}

WG_DEVICE uint32_t lane_index()
{
    return thread_index() & (wave_width() - 1);
}

/* A team is a group of neighbouring lanes that work on one task; their number is a power of two.
 * This gives the team's bits in a ballot. The calling lane is number `member` of its team. */
WG_DEVICE uint64_t team_mask_of(uint32_t lanes, uint32_t member)
{
    return (~uint64_t{0} >> (64 - lanes)) << (lane_index() - member);
}

WG_DEVICE uint32_t wave_index()
{
    return thread_index() / wave_width();
}

WG_DEVICE uint64_t grid_thread_index()
{
    return uint64_t{block_index()} * block_threads() + thread_index();
}

WG_DEVICE uint64_t grid_threads()
{
    return uint64_t{grid_blocks()} * block_threads();
}

/* The launch shape for a simple grid-stride loop over `count` items, whose speed matters little. */
constexpr uint32_t PLAIN_THREADS = 256;
constexpr uint32_t MAX_PLAIN_BLOCKS = 1024;

inline launch_shape plain_shape(uint64_t count)
{
    constexpr uint64_t MIN_ITEMS_PER_BLOCK = uint64_t{8} * PLAIN_THREADS;
    const uint32_t most = min_of(8 * current_limits().multiprocessors, MAX_PLAIN_BLOCKS);
    return {static_cast<uint32_t>(min_of(count / MIN_ITEMS_PER_BLOCK + 1, most)), PLAIN_THREADS};
}

/* Calls `run` with a zero of the unsigned type that has this size. */
template <class Run>
WG_DEVICE auto with_item_bits(uint32_t item_bytes, Run run)
{
    if (item_bytes == 4)
        return run(uint32_t{0});
    if (item_bytes == 1)
        return run(uint8_t{0});
    if (item_bytes == 8)
        return run(uint64_t{0});
    if (item_bytes == 2)
        return run(uint16_t{0});
    return run(uint128_t{0});
}

/* Calls `run` with a zero of the type of WG_FOR_EACH_TYPE that `type` names. */
template <class Run>
auto with_type(wg_type type, Run run)
{
#define WG_CALL_IF(id, T)                                                                          \
    if (type == (id))                                                                              \
        return run(static_cast<T>(0));
    WG_FOR_EACH_TYPE(WG_CALL_IF)
#undef WG_CALL_IF
    return run(uint8_t{0});
}

/* The same, with the 128-bit integers. */
template <class Run>
auto with_arithmetic_type(wg_type type, Run run)
{
    if (type == WG_INT128)
        return run(int128_t{0});
    if (type == WG_UINT128)
        return run(uint128_t{0});
    return with_type(type, run);
}

} // namespace wg

#endif
