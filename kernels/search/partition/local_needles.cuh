/* A shortcut for local needles: those whose neighbours have their answers close by. Needles that
 * are sorted, nearly sorted or repeated are local. They share cache lines, so grouping them would
 * cost more than it saves.
 *
 * If a sample of the needles looks local, this kernel answers them all, and the partition's other
 * kernels return at once. A block takes a chunk of needles at a time, and guesses a window of the
 * haystack that holds their answers. It loads that window into shared memory. A stray is a needle
 * whose answer turns out to lie elsewhere, and it is searched for in the whole haystack. So when
 * every guess is wrong, a needle still costs no more than two bisections. */
#ifndef WG_SEARCH_PARTITION_LOCAL_NEEDLES_CUH
#define WG_SEARCH_PARTITION_LOCAL_NEEDLES_CUH

#include "common/hash.cuh"
#include "common/sums.cuh"
#include "search/key_sample.cuh"
#include "search/partition/layout.cuh"

namespace wg
{

constexpr uint32_t LOCAL_THREADS = 512;
constexpr uint32_t LOCAL_ROWS = 4;
constexpr uint32_t MAX_CHUNK_NEEDLES = LOCAL_THREADS * LOCAL_ROWS;
/* The size of the outline, a sample of the whole haystack. */
constexpr uint32_t OUTLINE_KEYS = LOCAL_THREADS;

struct local_plan {
    uint32_t chunk_needles;
    uint32_t window_keys; /* that shared memory holds */
    uint32_t max_prefetch_keys;
    uint32_t max_window_stride;
    uint32_t region_bits;  /* log2 of the keys in a region */
    uint32_t max_regions;  /* that a row of 32 needles may touch, if they are to be local */
    uint32_t spacing_bits; /* a spaced row takes one of each 2^spacing_bits needles */
};

struct key_window {
    uint32_t first;
    uint32_t length;
};

template <class T>
struct local_memory {
    code_t<T> outline[OUTLINE_KEYS];
    /* Of the next chunks, one for each wave. An empty one follows. */
    key_window windows[LOCAL_THREADS / MIN_WAVE_WIDTH + 1];
    uint32_t regions[2][2];
    uint32_t values;
    uint32_t value_hashes[32]; /* a bit for each */
    uint32_t stray_count;
    /* Strays wait here until there is one for each thread. */
    uint32_t strays[LOCAL_THREADS + MAX_CHUNK_NEEDLES];
    /* The window's codes follow. */
};

/* Whether the waves' rows have few enough distinct numbers. `sum` starts at 0. */
WG_DEVICE bool rows_have_few(uint32_t number, uint32_t most, uint32_t *sum)
{
    const uint64_t same_number = wave_match<18>(number & 0x3FFFF);
    const uint32_t distinct = count_ones(wave_ballot(rank_in(same_number) == 0));
    if (lane_index() == 0)
        atomic_add(sum, distinct);
    block_sync();
    return *sum <= most * (LOCAL_THREADS / MIN_WAVE_WIDTH);
}

/* Whether the sampled needles have at most about `most` values, which stay in the caches however
 * they are mixed. */
template <class T>
WG_DEVICE bool have_few_values(code_t<T> target, uint32_t most, local_memory<T> &shared)
{
    const auto hash = static_cast<uint32_t>(split_mix(target, 0) >> 54);
    const uint32_t bit = 1U << hash % 32;
    const bool is_new = (atomic_or(&shared.value_hashes[hash / 32], bit) & bit) == 0;
    const uint32_t new_values = count_ones(wave_ballot(is_new));
    if (lane_index() == 0)
        atomic_add(&shared.values, new_values);
    block_sync();
    return shared.values <= most;
}

/* Whether the waves' rows fall into few enough regions of the haystack. `sums` start at 0. */
template <class T>
WG_DEVICE bool rows_touch_few_regions(const search_params<T> &params, const key_sample<T> &outline,
                                      T needle, uint32_t region_bits, uint32_t most, uint32_t *sums)
{
    const code_t<T> target[1] = {target_of(needle, params.mode)};
    uint32_t place[1];
    outline.find_ranks(target, place);
    /* Scattered needles show in the outline already, which saves reading the haystack. */
    if (outline.stride >> region_bits > 1 && !rows_have_few(place[0], most, &sums[0]))
        return false;
    outline.find_positions(params, target, place, 1U << region_bits);
    return rows_have_few(place[0] >> region_bits, most, &sums[1]);
}

/* Each wave samples a row of neighbouring needles, and a spaced row, which is as much longer as its
 * regions are larger. The second shows needles that are in no order within bursts. All blocks take
 * the same rows, and so reach the same verdict. */
template <class T>
struct sampled_rows {
    T neighbour;
    T spaced;

    WG_DEVICE sampled_rows(const search_params<T> &params, const local_plan &plan)
    {
        const uint64_t first = multiply_high(split_mix(0, wave_index()), params.needle_count);
        /* Even steps could see only one of several interleaved sequences. */
        const uint64_t step = (uint64_t{lane_index()} << plan.spacing_bits) +
                              multiply_high(split_mix(1, lane_index()), 1U << plan.spacing_bits);
        neighbour = params.needles[min_of(first + lane_index(), params.needle_count - 1)];
        spaced = params.needles[min_of(first + step, params.needle_count - 1)];
    }

    WG_DEVICE bool look_local(const search_params<T> &params, const local_plan &plan,
                              const key_sample<T> &outline, local_memory<T> &shared) const
    {
        constexpr uint32_t VALUES_PER_REGION = 6;
        return have_few_values(target_of(neighbour, params.mode),
                               VALUES_PER_REGION * plan.max_regions, shared) ||
               rows_touch_few_regions(params, outline, neighbour,
                                      plan.region_bits - plan.spacing_bits, plan.max_regions,
                                      shared.regions[0]) ||
               (plan.spacing_bits > 0 &&
                rows_touch_few_regions(params, outline, spaced, plan.region_bits, plan.max_regions,
                                       shared.regions[1]));
    }
};

/* Each lane locates one of the chunk's needles. The window spans them, apart from outliers. */
template <class T>
WG_DEVICE key_window guess_window(const search_params<T> &params, const key_sample<T> &outline,
                                  uint32_t first_needle, uint32_t needles)
{
    constexpr uint32_t TOLERANCE = 64;
    constexpr uint32_t OUTLIERS = 2; /* at each end */
    const uint32_t i = first_needle + lane_index() * (needles - 1) / (wave_width() - 1);
    const code_t<T> target[1] = {
        target_of(params.needles[min_of<uint64_t>(i, params.needle_count - 1)], params.mode)};
    uint32_t position[1];
    outline.search(params, target, position, TOLERANCE);
    const uint32_t own = position[0];
    uint32_t rank = 0;
    WG_NO_UNROLL
    for (uint32_t lane = 0; lane < wave_width(); ++lane)
        rank += wave_shuffle(own, lane) < own;

    const uint32_t low = wave_reduce(rank <= OUTLIERS ? own : 0, larger{});
    const uint32_t high = wave_reduce(rank < wave_width() - OUTLIERS ? own : 0, larger{});
    const uint32_t width = high - low;
    const uint32_t below = min_of(low - ~wave_reduce(~own, larger{}), width / 2);
    const uint32_t above = min_of(wave_reduce(own, larger{}) - high, width / 2);
    const uint32_t margin = width / 16 + 2 * TOLERANCE;
    const uint32_t first = low - min_of(below + margin, low);
    return {first, min_of(high + above + margin, static_cast<uint32_t>(params.count)) - first};
}

/* Empties the list. A barrier must precede. */
template <class T>
WG_DEVICE void answer_strays(const search_params<T> &params, const key_sample<T> &outline,
                             local_memory<T> &shared)
{
    WG_NO_UNROLL
    for (uint32_t entry = thread_index(); entry < shared.stray_count; entry += LOCAL_THREADS) {
        note_path("search/local needles, stray");
        const uint32_t i = shared.strays[entry];
        const T needle = params.needles[i];
        const code_t<T> target[1] = {target_of(needle, params.mode)};
        uint32_t position[1];
        outline.search(params, target, position);
        store_answer(params, i, needle, position[0]);
    }
    block_sync();
    if (thread_index() == 0)
        shared.stray_count = 0;
}

/* Answers a wave's rows of needles, of which this lane's first is number `own`. A stray gets a
 * wrong answer for now, and joins the list. */
template <class T>
WG_DEVICE void answer_rows(const search_params<T> &params, const key_sample<T> &sample,
                           local_memory<T> &shared, uint32_t own, const T (&needles)[LOCAL_ROWS])
{
    code_t<T> targets[LOCAL_ROWS];
    uint32_t places[LOCAL_ROWS];
    WG_UNROLL
    for (uint32_t j = 0; j < LOCAL_ROWS; ++j)
        targets[j] = target_of(needles[j], params.mode);
    sample.find_ranks(targets, places);
    const bool is_open_below = sample.first > 0;
    const bool is_open_above = sample.first + (sample.size + 1) * sample.stride <= params.count;
    WG_UNROLL
    for (uint32_t j = 0; j < LOCAL_ROWS; ++j)
        if (((places[j] == 0 && is_open_below) || (places[j] == sample.size && is_open_above)) &&
            j * wave_width() < needles_from(params, own))
            shared.strays[atomic_add(&shared.stray_count, 1U)] = own + j * wave_width();
    sample.find_positions(params, targets, places);
    store_answers(params, own, wave_width(), needles, places);
}

template <class T>
WG_DEVICE void answer_chunk(const search_params<T> &params, const local_plan &plan,
                            const key_sample<T> &outline, local_memory<T> &shared,
                            uint32_t first_needle, const key_window *windows)
{
    const key_window window = windows[0];
    const uint32_t wave_first = (thread_index() - lane_index()) * LOCAL_ROWS;
    const bool has_needles = wave_first < plan.chunk_needles;
    const uint32_t own = first_needle + wave_first + lane_index();
    T needles[LOCAL_ROWS] = {};
    if (has_needles)
        load_needles(needles, params, own, wave_width());

    const uint32_t stride = window.length / (plan.window_keys + 1) + 1;
    const bool has_window = stride <= plan.max_window_stride;
    note_path(has_window ? "search/local needles, window" : "search/local needles, no window");
    key_sample<T> sample = outline;
    if (has_window) {
        sample = {reinterpret_cast<code_t<T> *>(&shared + 1), window.first, stride,
                  window.length / stride};
        sample.fill(params.keys);
        if (const key_window next_window = windows[1]; next_window.length <= plan.max_prefetch_keys)
            prefetch_share(params.keys + next_window.first,
                           next_window.length * uint32_t{sizeof(T)}, thread_index(), LOCAL_THREADS);
        block_sync();
    }
    if (has_needles)
        answer_rows(params, sample, shared, own, needles);
    if (has_window) {
        block_sync();
        if (shared.stray_count > LOCAL_THREADS)
            answer_strays(params, outline, shared);
    }
}

template <class T>
WG_KERNEL(LOCAL_THREADS)
answer_local_needles(search_params<T> params, local_plan plan, partition_state state)
{
    allow_next_kernel();
    const sampled_rows<T> rows(params, plan);
    local_memory<T> &shared = *block_shared<local_memory<T>>();
    const uint32_t count = static_cast<uint32_t>(params.count);
    const uint32_t stride = count / (OUTLINE_KEYS + 1) + 1;
    const key_sample<T> outline = {shared.outline, 0, stride, count / stride};
    outline.fill(params.keys);
    if (thread_index() == 0)
        shared.values = shared.stray_count = 0;
    if (thread_index() < 4)
        shared.regions[thread_index() / 2][thread_index() % 2] = 0;
    if (thread_index() < 32)
        shared.value_hashes[thread_index()] = 0;
    block_sync();
    const bool is_local = rows.look_local(params, plan, outline, shared);
    state.reset(is_local);
    if (!is_local)
        return;

    /* Each wave guesses the window of one chunk, and the block then answers those chunks. */
    const uint32_t waves = LOCAL_THREADS / wave_width();
    if (thread_index() == 0)
        shared.windows[waves] = {};
    const uint32_t step = grid_blocks() * plan.chunk_needles;
    WG_NO_UNROLL
    for (uint32_t first = block_index() * plan.chunk_needles; first < params.needle_count;) {
        const uint32_t chunk = first + wave_index() * step;
        const key_window window = chunk < params.needle_count
                                      ? guess_window(params, outline, chunk, plan.chunk_needles)
                                      : key_window{};
        if (lane_index() == 0)
            shared.windows[wave_index()] = window;
        block_sync();
        WG_NO_UNROLL
        for (uint32_t wave = 0; wave < waves && first < params.needle_count; ++wave, first += step)
            answer_chunk(params, plan, outline, shared, first, &shared.windows[wave]);
        block_sync();
    }
    answer_strays(params, outline, shared);
}

template <class T>
void run_local_needles(const search_params<T> &params, const partition_state &state,
                       search_call &call)
{
    const wg_search_policy &policy = call.policy;
    constexpr uint32_t FIXED_BYTES = sizeof(local_memory<T>);
    const uint32_t bytes = min_of(FIXED_BYTES + policy.window_bytes, call.limits.shared_bytes);
    const uint32_t window_keys = (bytes - FIXED_BYTES) / uint32_t{sizeof(code_t<T>)};
    /* Sparse needles take smaller chunks, so that a window's keys stay close together. */
    const uint64_t fitting =
        params.needle_count * (window_keys * policy.window_fill_percent / 100) / params.count;
    const uint64_t rows = min_of(max_of(fitting / LOCAL_THREADS, 1), LOCAL_ROWS);
    /* Dense needles that lie far apart have no window, and share no cache lines either. */
    constexpr uint32_t REGION_NEEDLES = 400;
    const uint32_t dense_region_bits =
        min_of(max_of(log2_up(REGION_NEEDLES * params.count / params.needle_count),
                      policy.min_region_bits),
               policy.region_bits);
    const local_plan plan = {static_cast<uint32_t>(rows) * LOCAL_THREADS,
                             window_keys,
                             policy.window_prefetch_bytes / uint32_t{sizeof(T)},
                             policy.max_window_stride,
                             policy.region_bits,
                             policy.max_regions,
                             policy.region_bits - dense_region_bits};
    const uint32_t blocks_each =
        min_of(call.limits.shared_bytes / bytes, policy.local_blocks_per_multiprocessor);
    const uint64_t blocks = min_of(divide_up(params.needle_count, plan.chunk_needles),
                                   uint64_t{blocks_each} * call.limits.multiprocessors);
    call.launch(answer_local_needles<T>, {static_cast<uint32_t>(blocks), LOCAL_THREADS, bytes},
                params, plan, state);
}

} // namespace wg

#endif
