/* Small kernels between the library's conventions and those of PyTorch and NumPy. They only
 * enqueue. */
#ifndef WG_PYTHON_ADAPTERS_H
#define WG_PYTHON_ADAPTERS_H

#include <warpgauge/primitives.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `count` items. The functions here read integers, and write those of 32 or 64 bits. */
typedef struct wg_positions {
    void *items;
    wg_type type;
    uint64_t count;
} wg_positions;

/* Item i becomes i * step. */
wg_error wg_fill_multiples(wg_positions to, uint64_t step, wg_stream stream);

/* Each item gets the low byte of its row's number. */
wg_error wg_number_rows(uint8_t *keys, uint64_t count, uint64_t row_length, wg_stream stream);

wg_error wg_convert_positions(wg_positions to, wg_positions from, wg_stream stream);

#define WG_BAD_OFFSETS "offsets must ascend from 0 to the length of input"

/* wg_convert_positions for offsets, which must ascend from 0 to `length`. If they do not, the
 * emulator returns an error, and a GPU fails an assertion before anything reads through them. */
wg_error wg_convert_offsets(wg_positions to, wg_positions from, uint64_t length, wg_stream stream);

/* Converts the result of a search, and corrects it for NaNs that sort last. */
wg_error wg_finish_search(wg_positions to, const wg_search_args *done, wg_stream stream);

/* Merges again, by ranks, if a side ends in a NaN. */
wg_error wg_finish_merge(const wg_merge_args *done, wg_stream stream);

/* 1 for each key that differs from the one before it, else 0. */
wg_error wg_mark_changes(int64_t *marks, const void *keys, wg_type type, uint64_t count,
                         wg_stream stream);

/* `runs` ascends, and has each item's run. Item r of `lengths` becomes how often r is in it. */
wg_error wg_measure_runs(int64_t *lengths, const int64_t *runs, uint64_t count, wg_stream stream);

#ifdef __cplusplus
}
#endif
#endif
