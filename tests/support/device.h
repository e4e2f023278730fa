/* The linked back end's device, for tests of kernels. */
#ifndef WG_TEST_DEVICE_H
#define WG_TEST_DEVICE_H

#include <warpgauge/algorithms.h>
#include <warpgauge/backend.h>

#include "keys.h"

extern const wg_backend *backend;
extern wg_device device;

/* cmocka's group set-up and teardown. */
int open_test_device(void **state);
int close_test_device(void **state);

/* Frees what the functions below allocated; free_all frees all host keys too. */
void free_all_on_device(void);
void free_all(void);

/* Poisoned, and `shift` items past an aligned address. It ends where its allocation ends, so that
 * sanitizers see an overrun. Skips the test if there is no room. */
void *device_array(wg_type type, uint64_t count, uint64_t shift);
/* The same, with poison around it that `download` checks. */
void *device_output(wg_type type, uint64_t count, uint64_t shift);
/* Costs the host nothing until it is written. */
void *device_zeros(uint64_t bytes);

/* The product's generator, with a seed from random_word. */
void *generated(wg_type type, uint64_t count, wg_data data);

void *upload(keys array, uint64_t shift);
void upload_to(void *memory, keys array);
keys download(const void *memory, wg_type type, uint64_t count);

/* Sizes and poisons the scratch, launches and waits. */
void run_impl(const wg_impl *impl, const void *args);

/* The kernels name each of their strategies and fallbacks with note_path. Only the emulator counts
 * those, so on a GPU the assertions below are left out, and the first of them says so. */

/* run_impl, which must take this path unless it is NULL. */
void run_impl_by(const char *path, const wg_impl *impl, const void *args);

/* Asserts that each of the paths has run since the last forget_paths. */
#define ASSERT_PATHS_RAN(...) assert_paths_ran((const char *const[]){__VA_ARGS__, NULL})
void assert_paths_ran(const char *const *paths);
void forget_paths(void);

/* Turns cooperative launch on or off, and opens the device anew. */
void emulate_cooperative_launch(bool has_it);

/* The rounds of a slow randomized test that this run takes. A GPU takes all. The emulator is run at
 * two wave widths, and each takes half. */
typedef struct round_range {
    uint32_t first;
    uint32_t end;
} round_range;
round_range share_of_rounds(uint32_t rounds);

/* A table's row for a type; with another policy, unless that is NULL. */
wg_impl row_of(const wg_impl *table, wg_type type, const void *policy);

/* Skips the test on the emulator. */
void require_gpu(void);

/* The checker's complaint, or "" if it has none. */
const char *verdict_of(void (*check)(wg_case *c, const void *args), const void *args);

#endif
