/* CUDA's built-in functions, against the values that its documentation gives. This also builds with
 * nvcc, so that a GPU can confirm the values. HIP lacks some of the functions. */
#include "on_device.h"

/* Notes the first line that fails. */
#define EXPECT(condition) atomicCAS(failed_line, 0, (condition) ? 0 : __LINE__)

/* `zero` keeps the compiler from working out the results itself. */
static void expect_all(void (*kernel)(int *failed_line, int zero), unsigned threads)
{
    const buffer<int> failed_line(1);
    launch(kernel, {1, threads}, failed_line.items, 0);
    require(failed_line.read()[0] == 0, "line %d is false", failed_line.read()[0]);
}

static_assert(alignof(float4) == 16 && alignof(float2) == 8 && sizeof(float3) == 12, "");
static_assert(alignof(uchar4) == 4 && alignof(short4) == 8 && alignof(double2) == 16, "");

template <class T>
static __device__ void update_integer(int *failed_line)
{
    __shared__ T word;
    word = 12;
    EXPECT(atomicAdd(&word, 3) == 12 && atomicMin(&word, 20) == 15 && atomicMin(&word, 9) == 15);
    EXPECT(atomicMax(&word, 2) == 9 && atomicMax(&word, 14) == 9 && atomicAnd(&word, 7) == 14);
    EXPECT(atomicOr(&word, 3) == 6 && atomicXor(&word, 9) == 7 && atomicExch(&word, 5) == 14);
    EXPECT(atomicCAS(&word, 4, 1) == 5 && atomicCAS_block(&word, 5, 1) == 5 && word == 1);
    EXPECT(atomicMin(&word, static_cast<T>(-1)) == 1 && word == min(T{1}, static_cast<T>(-1)));
}

static __global__ void atomics(int *failed_line, int zero)
{
    update_integer<int>(failed_line);
    update_integer<unsigned>(failed_line);
    update_integer<unsigned long long>(failed_line);
    __shared__ int i;
    __shared__ unsigned u;
    __shared__ float f;
    __shared__ double d;
    i = INT_MAX - zero, u = 1, f = 1.5F, d = 0.25;
    EXPECT(atomicAdd(&i, 1) == INT_MAX && atomicSub(&i, 2) == INT_MIN && i == INT_MAX - 1);
    EXPECT(atomicInc(&u, 9) == 1 && atomicInc(&u, 2) == 2 && atomicDec(&u, 7) == 0);
    EXPECT(atomicDec(&u, 7) == 7 && atomicDec(&u, 3) == 6 && atomicSub(&u, 1) == 3 && u == 2);
    EXPECT(atomicAdd(&f, 1) == 1.5F && atomicExch(&f, 4) == 2.5F && atomicAdd(&d, 1) == 0.25);
    atomicMax(reinterpret_cast<int *>(&f), __float_as_int(8));
    EXPECT(atomicAdd(&f, 0) == 8 && d == 1.25);
}

static __global__ void integers(int *failed_line, int zero)
{
    const unsigned ones = ~static_cast<unsigned>(zero);
    EXPECT(__popc(ones) == 32 && __popcll(~0ULL << (4 + zero)) == 60);
    EXPECT(__clz(zero) == 32 && __clz(zero + 5) == 29 && __clzll(zero) == 64 &&
           __clzll(zero + 1) == 63);
    EXPECT(__ffs(zero) == 0 && __ffs(zero + 12) == 3 && __ffsll(1LL << (40 + zero)) == 41);
    EXPECT(__brev(ones & 6) == 0x60000000 && __brevll(ones & 1) == 1ULL << 63);
    EXPECT(__mulhi(zero - 2, 3) == -1 && __umulhi(ones, 8) == 7);
    EXPECT(__mul64hi(zero - 2, 3) == -1 && __umul64hi(1ULL << 63, ones & 8) == 4);
    EXPECT(__mul24(zero + 0x1FFFFFF, 5) == -5 && __umul24(ones, 2) == 0x1FFFFFE);
    EXPECT(__uhadd(ones, ones - 1) == ones - 1 && __urhadd(ones, ones - 1) == ones);
    EXPECT(__rhadd(zero - 3, 0) == -1 && __sad(zero - 3, 4, 1) == 8 && __usad(2, ones & 7, 1) == 6);
    EXPECT(__byte_perm(0x33221100, 0x77665544, ones & 0x0527) == 0x00552277);
    EXPECT(__funnelshift_l(0xA0000000, 1, ones & 36) == 0x1A && __funnelshift_lc(7, 1, ones) == 7);
    EXPECT(__funnelshift_r(0x10, 2, ones & 36) == 0x20000001 && __funnelshift_rc(7, 1, ones) == 1);
    EXPECT(min(zero - 1, 2) == -1 && max(ones, 2U) == ones && min(zero - 1, 2U) == 2);
}

static __global__ void floats(int *failed_line, int zero)
{
    const float one = __int2float_rn(zero + 1), nan = __int_as_float(zero - 1);
    EXPECT(__float_as_uint(one) == 0x3F800000 && __double_as_longlong(one) == 0x3FFLL << 52);
    EXPECT(__float2int_rn(2.5F * one) == 2 && __float2int_rz(-2.5F * one) == -2);
    EXPECT(__float2int_ru(2.5F * one) == 3 && __float2int_rd(-2.5F * one) == -3);
    EXPECT(__float2int_rn(1e20F * one) == INT_MAX && __float2uint_rz(-one) == 0);
    EXPECT(__float2int_rz(nan) == 0 && min(nan, one) == 1 && max(one, nan) == 1);
    EXPECT(__saturatef(2 * one) == 1 && __saturatef(-one) == 0 && __saturatef(nan) == 0);
    EXPECT(fabsf(rsqrtf(4 * one) - 0.5F) < 1e-6F && fabsf(__log2f(8 * one) - 3) < 1e-5F);
    EXPECT(__fsqrt_rn(9 * one) == 3 && __frcp_rn(4 * one) == 0.25F && __ddiv_rn(one, 8) == 0.125);
    const float odd = 4097 * one;
    EXPECT(__fmaf_rn(odd, odd, -16785408) == 1 && __fsub_rn(__fmul_rn(odd, odd), 16785408) == 0);
}

/* For one warp of 24 lanes. */
static __global__ void votes(int *failed_line, int zero)
{
    const wg_lane_mask all = 0xFFFFFF, even = 0x555555, own = lane() % 2 ? even << 1 : even;
    EXPECT(__ballot_sync(WG_ALL_LANES, 2) == all && __ballot_sync(own, lane() < 4) == (own & 15));
    EXPECT(__any_sync(own, lane() == 2) == (own == even));
    EXPECT(__all_sync(own, lane() != 2) == (own != even));
    EXPECT(__uni_sync(own, own == even) && !__uni_sync(all, own == even));
    EXPECT(__match_any_sync(all, lane() % 2) == own);
    int same = zero;
    EXPECT(__match_all_sync(own, own, &same) == own && same);
    EXPECT(__match_all_sync(all, own, &same) == 0 && !same);
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
    const int signed_lane = static_cast<int>(lane()) - 5;
    EXPECT(__reduce_add_sync(all, signed_lane) == 156 && __reduce_min_sync(all, signed_lane) == -5);
    EXPECT(__reduce_max_sync(all, lane() - 5) == ~0U && __reduce_or_sync(all, lane()) == 31);
    EXPECT(__reduce_and_sync(own, lane()) == lane() % 2 &&
           __reduce_xor_sync(all, 1U << lane()) == all);
#endif
    if (lane() >= 20)
        return;
    if (lane() % 2)
        EXPECT(__shfl_sync(own, lane(), 3) == 3);
    else
        EXPECT(__shfl_xor_sync(own, lane(), 2) == (lane() ^ 2));
    EXPECT(__ballot_sync(all, 1) == 0xFFFFF);
}

static __global__ void block_votes(int *failed_line, int zero)
{
    for (int round = zero; round < 100; round += 33)
        EXPECT(__syncthreads_count(static_cast<int>(threadIdx.x) < round) == round);
    EXPECT(__syncthreads_and(2));
    EXPECT(!__syncthreads_and(threadIdx.x != 70));
    EXPECT(__syncthreads_or(threadIdx.x == 70));
    EXPECT(!__syncthreads_or(zero));
}

TEST(atomics_return_the_old_value_and_store_the_new)
{
    expect_all(atomics, 1);
}

TEST(intrinsics_give_the_documented_values)
{
    expect_all(integers, 1);
    expect_all(floats, 1);
}

TEST(votes_count_only_their_own_threads)
{
    expect_all(votes, 24);
    expect_all(block_votes, 100);
}

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(atomics_return_the_old_value_and_store_the_new),
        cmocka_unit_test(intrinsics_give_the_documented_values),
        cmocka_unit_test(votes_count_only_their_own_threads),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
