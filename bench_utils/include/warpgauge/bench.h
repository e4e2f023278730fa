/* Declaring a benchmark. See docs/library.md; examples/ and benchmarks/ have complete ones. */
#ifndef WARPGAUGE_BENCH_H
#define WARPGAUGE_BENCH_H

#include <warpgauge/counters.h>
#include <warpgauge/data.h>
#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum wg_axis_kind {
    WG_AXIS_COUNT,
    WG_AXIS_SIZE, /* a count whose powers of two read "1 << 16" in names */
    WG_AXIS_TYPE,
    WG_AXIS_ENTROPY,
    WG_AXIS_CHOICE,
    WG_AXIS_QUIET_CHOICE, /* its first word is left out of rows, so adding one renames none */
    WG_AXIS_SEGMENTS,     /* a generator of segments, such as uniform:1:64 */
    WG_AXIS_FLOAT,        /* a number, rounded to 12 digits */
    WG_AXIS_STRING        /* any text, where a choice has a fixed list of words */
} wg_axis_kind;

/* One parameter of a benchmark. Its cases are the cross product of its axes. */
typedef struct wg_axis {
    const char *name; /* NULL ends a list */
    wg_axis_kind kind;
    const char *defaults;          /* written as for --axis */
    const char *emulated_defaults; /* replaces them on the host back end, if given */
    const char *const *choices;    /* a choice's words; optionally, the types allowed */
    const char *const *only_for;   /* the subalgos that use this axis; NULL for all */
    uint64_t min;                  /* bounds of a count; a max of 0 means none */
    uint64_t max;
    /* Another axis, which this one replaces if the user gives it. Otherwise this one is unused, so
     * it needs no defaults. */
    const char *instead_of;
    /* An earlier axis. The two are not crossed: their first values make a case, then their second
     * ones, and so on. */
    const char *zipped_with WG_MAY_BE_LEFT_OUT;
} wg_axis;

/* A list for `choices` or `only_for`, then the values and axes that our own benchmarks share. */
#ifdef __cplusplus
/* A compound literal would not outlive its expression here. */
#define WG_WORDS(...)                                                                              \
    ([] {                                                                                          \
        static const char *const words[] = {__VA_ARGS__, NULL};                                    \
        return &words[0];                                                                          \
    }())
#else
#define WG_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#endif
#define WG_INTEGER_WORDS                                                                           \
    "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"
/* An axis takes these only if it lists them, as it does the 16-bit floats. */
#define WG_128_BIT_WORDS "int128_t", "uint128_t"
#define WG_ARITHMETIC_WORDS WG_INTEGER_WORDS, WG_128_BIT_WORDS, "float", "double"
#define WG_SIGNED_INTEGERS "int8_t,int16_t,int32_t,int64_t"
#define WG_SIGNED_TYPES WG_SIGNED_INTEGERS ",float,double"
#define WG_ELEMENTS                                                                                \
    .kind = WG_AXIS_SIZE, .defaults = "2^16,2^20,2^24,2^28",                                       \
    .emulated_defaults = "2^10,2^12,2^14,2^16"
#define WG_ELEMENTS_AXIS                                                                           \
    {                                                                                              \
        .name = "elements", WG_ELEMENTS                                                            \
    }
#define WG_VALUE_TYPE_AXIS                                                                         \
    {                                                                                              \
        .name = "value_type", .kind = WG_AXIS_TYPE, .defaults = "uint32_t",                        \
        .choices = WG_WORDS("uint32_t", "uint64_t"), .only_for = WG_WORDS("pairs")                 \
    }
/* wg_input and wg_dealt_inputs follow this axis. */
#define WG_DISTRIBUTION                                                                            \
    .name = "distribution", .kind = WG_AXIS_QUIET_CHOICE, .defaults = "uniform",                   \
    .choices = WG_WORDS("uniform", "normal", "zipf", "sorted", "reversed", "timestamps",           \
                        "clustered", "few_distinct", "sawtooth", "nearly_sorted", "with_nans")
#define WG_DISTRIBUTION_AXIS                                                                       \
    {                                                                                              \
        WG_DISTRIBUTION                                                                            \
    }
/* The width of the count that a baseline gets, for the subalgos that are named. */
enum { WG_NARROW_OFFSETS, WG_WIDE_OFFSETS };
#define WG_OFFSET_TYPE_AXIS(...)                                                                   \
    {                                                                                              \
        .name = "offset_type", .kind = WG_AXIS_QUIET_CHOICE, .defaults = "int32_t",                \
        .choices = WG_WORDS("int32_t", "int64_t"), .only_for = WG_WORDS(__VA_ARGS__)               \
    }
/* Where a sort or a selection puts NaNs. */
enum { WG_NANS_BY_BITS, WG_NANS_LAST };
#define WG_NANS_AXIS                                                                               \
    {                                                                                              \
        .name = "nans", .kind = WG_AXIS_QUIET_CHOICE, .defaults = "bits",                          \
        .choices = WG_WORDS("bits", "last")                                                        \
    }

/* A wg_case is one point of the cross product. It owns every buffer and keeps the first error:
 * after one, its functions do nothing and return NULL or 0, so that callers need no error branches.
 */

typedef struct wg_benchmark {
    const char *algo;
    const wg_axis *axes;        /* in the order of names; `subalgo`, if any, comes first */
    const wg_impl_table *impls; /* ends with NULL; rows are matched to the `input_type` axis */
    size_t args_bytes;          /* of the struct that `setup` fills and launches read */
    /* Fills the zeroed `args`. It is also called while planning, to add up sizes: buffers are NULL
     * then. */
    void (*setup)(wg_case *c, void *args);
    /* Optional, untimed, before every launch: restores what an in-place kernel consumes. */
    void (*reset)(wg_case *c, const void *args);
    /* Calls wg_fail if the outputs are wrong. Without one, rows are reported as unchecked. */
    void (*check)(wg_case *c, const void *args);
    /* Optional: frees what `setup` put in `args`. It is called once after each `setup`. */
    void (*teardown)(void *args) WG_MAY_BE_LEFT_OUT;
    /* For a benchmark that is put together at run time: a table of implementations that comes after
     * those of `impls`, which may then be NULL; and a pointer for wg_case_context to return. */
    const wg_impl *rows WG_MAY_BE_LEFT_OUT;
    const void *context WG_MAY_BE_LEFT_OUT;
    /* Optional: the name of the struct of arguments. A plug-in's rows for it then run here. */
    const char *args_name WG_MAY_BE_LEFT_OUT;
} wg_benchmark;

/* The whole program. Returns its exit status. */
int wg_main(const wg_benchmark *benchmark, int argc, char **argv);

/* wg_main, for a program of several benchmarks. Each has its own axes, and the rows that it would
 * have alone. `-a algo=NAME,...` chooses among them. */
int wg_main_with_benchmarks(const wg_benchmark *benchmarks, size_t count, int argc, char **argv);

/* A word of the `subalgo` axis that has arguments and implementations of its own. */
typedef struct wg_subalgo {
    const char *name;            /* NULL ends a list */
    const char *const *defaults; /* NAME=VALUES for axes whose defaults differ here; or NULL */
    wg_benchmark benchmark;      /* `algo` and `axes` are not read: they are the program's */
} wg_subalgo;

/* wg_main, for a program that has such words. */
int wg_main_with_subalgos(const wg_benchmark *benchmark, const wg_subalgo *subalgos, int argc,
                          char **argv);

const void *wg_case_context(const wg_case *c);

/* The case's value on an axis of counts or sizes; 0 if the case does not use the axis. */
uint64_t wg_axis_count(wg_case *c, const char *axis);
/* WG_NO_TYPE if this subalgo does not use the axis. */
wg_type wg_axis_type(wg_case *c, const char *axis);
/* The index of the chosen word in the axis's `choices`. */
uint32_t wg_axis_choice(wg_case *c, const char *axis);
/* 0 and "" if the case does not use the axis. The text lasts until wg_main returns. */
double wg_axis_float(wg_case *c, const char *axis);
const char *wg_axis_string(wg_case *c, const char *axis);

/* Files of --input. `setup` calls these before it reads the axes that they set. Where there are
 * files, an axis that `setup` neither sets nor reads is left out of the rows. */

/* If a file gives this input, the axes take its type and its count. Either may be NULL. */
void wg_adopt_file(wg_case *c, const char *input, const char *type_axis, const char *count_axis);
/* If a file gives this input, stores its count and returns true. */
bool wg_count_of_file(const wg_case *c, const char *input, uint64_t *count);
/* Gives an axis a count that follows from files. */
void wg_adopt_count(wg_case *c, const char *axis, uint64_t count);

/* Device buffers. An input depends only on the seed, the case's entropy and distribution, and these
 * arguments, unless a file gives it. WG_NO_TYPE gives NULL. */
const void *wg_input(wg_case *c, const char *name, wg_type type, uint64_t count, wg_data data);
void *wg_output(wg_case *c, const char *name, wg_type type, uint64_t count);
/* An output that --dump writes as a 2-D array. */
void *wg_batch_output(wg_case *c, const char *name, wg_type type, uint64_t rows, uint64_t columns);

/* The inputs "lhs" and "rhs": one sorted sequence, dealt to two sides at the case's entropy. The
 * distribution `sorted` gives lhs all its low items, and `reversed` gives them to rhs. */
void wg_dealt_inputs(wg_case *c, wg_type type, const void **lhs, uint64_t lhs_count,
                     const void **rhs, uint64_t rhs_count);

/* a * b; an overflow is reported as bad input. */
uint64_t wg_multiply(wg_case *c, uint64_t a, uint64_t b);

/* The work of one launch. The bytes default to the size of all inputs and outputs. */
void wg_set_items(wg_case *c, uint64_t items);
void wg_set_bytes(wg_case *c, uint64_t bytes);

/* Some implementation waits for the device, so all are timed without holding the stream. */
void wg_leave_stream_unheld(wg_case *c);

/* Asks for one more check of each row, on other data and with the scratch as its samples left it.
 * For that, `setup` runs again with another seed, so `check` must not keep an earlier reference. */
void wg_check_second_input(wg_case *c);

/* Fails a row whose outputs have other bits after its last launch than after its first. Every byte
 * of them must be written. */
void wg_check_same_bits(wg_case *c);

/* `check` has nothing to check in this case, so its rows are reported as unchecked. */
void wg_leave_unchecked(wg_case *c);

/* `reset` has nothing to restore in this case. It is not called, and launches can run back to back.
 */
void wg_leave_out_reset(wg_case *c);

/* The case makes no sense; the program ends with this reason, as bad input. */
void wg_refuse(wg_case *c, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The case cannot run; its rows are skipped with this reason. */
void wg_skip(wg_case *c, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The result is wrong; the row fails with this reason. */
void wg_fail(wg_case *c, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `reset` and `check`. */
wg_stream wg_case_stream(const wg_case *c);
/* Zeroed device memory that lasts until the calling `setup`, `reset` or `check` returns. */
void *wg_temporary(wg_case *c, uint64_t bytes);
/* Copies in any direction, and waits. False if the case has an error. */
bool wg_copy(wg_case *c, void *to, const void *from, uint64_t bytes);
/* An item may differ from the expected one by `absolute`, plus `relative` times its magnitude. */
typedef struct wg_tolerance {
    double relative;
    double absolute;
} wg_tolerance;
/* Fails the row unless an output holds the `count` items at `expected`, in host memory. Their type
 * may be another than the output's, such as double for float. A NaN matches only a NaN, and an
 * infinity only itself. Returns the largest difference, or NaN after an error. */
double wg_expect(wg_case *c, const void *output, const void *expected, wg_type type, uint64_t count,
                 wg_tolerance tolerance);
/* Records a device error, if there is one. False if the case has an error. */
bool wg_device_ok(wg_case *c, wg_error error);

#ifdef __cplusplus
}
#endif
#endif
