/* The .npy reader on damaged and unusual bytes. test_own_data.c has it read what NumPy wrote. */
#include <glob.h>

#include "bench_utils/base/input_file.h"
#include "bench_utils/data/npy.h"
#include "support/keys.h"
#include "support/test.h"

enum { MAX_BYTES = 2048 };

typedef struct reading {
    wg_status status;
    wg_shape shape;
} reading;

static reading read_bytes(char *bytes, size_t length)
{
    reading result = {0};
    FILE *file = length ? fmemopen(bytes, length, "rb") : fopen("/dev/null", "rb");
    require(file, "%s", "no stream");
    char *items = wg_read_npy(file, &result.shape, &result.status);
    fclose(file);
    assert_int_equal(result.status.code, items ? WG_OK : WG_BAD_INPUT);
    assert_int_equal(result.status.message[0] == '\0', items != NULL);
    const uint64_t size = result.shape.count * wg_type_size(result.shape.type);
    if (items) {
        assert_true(size < length);
        /* A batch may have been transposed, which leaves its last item in place. */
        const uint64_t same =
            result.shape.is_batch && size ? wg_type_size(result.shape.type) : size;
        assert_memory_equal(items + size - same, bytes + length - same, same);
    }
    free(items);
    return result;
}

/* With `item_bytes` of zeros. */
static reading read_header(const char *header, size_t item_bytes)
{
    char bytes[MAX_BYTES] = "\x93NUMPY\1";
    bytes[8] = (char)snprintf(bytes + 10, 256, "%s", header);
    return read_bytes(bytes, 10 + strlen(header) + item_bytes);
}

static void assert_header_refused(const char *header, const char *cause)
{
    const reading refused = read_header(header, 8);
    assert_contains(refused.status.message, cause);
}

TEST(headers_of_other_writers_are_read)
{
    static const char *const headers[] = {
        "{'descr':'<i4','fortran_order':False,'shape':(2,)}",
        "{\"shape\": (2L, ), \"descr\": \"=i4\", \"fortran_order\": True, }  \n",
        "{'descr': 'i4', 'fortran_order': False, 'shape': (1, 2,)}\r\n"};
    for (size_t i = 0; i < WG_LENGTH(headers); ++i) {
        const reading read = read_header(headers[i], 8);
        assert_string_equal(read.status.message, "");
        assert_int_equal(read.shape.type, WG_INT32);
        assert_int_equal(read.shape.count, 2);
    }
    assert_int_equal(read_header("{'descr':'<f8','fortran_order':False,'shape':()}", 8).shape.count,
                     1);
}

#define WITH_SHAPE(shape) "{'descr':'<i4','fortran_order':False,'shape':" shape "}"

TEST(false_headers_are_refused_with_the_cause)
{
    assert_header_refused(WITH_SHAPE("(1,)"), "more follows");
    assert_header_refused(WITH_SHAPE("(3,)"), "truncated: it ends after 8 of its 12 bytes");
    assert_header_refused(WITH_SHAPE("(100000000000000,)"), "truncated");
    assert_header_refused(WITH_SHAPE("(4294967296, 4294967296)"), "overflow");
    assert_header_refused(WITH_SHAPE("(0, 99999999999999999999999)"), "overflow");
    assert_header_refused(WITH_SHAPE("(-2,)"), "damaged header");
    assert_header_refused(WITH_SHAPE("(1 2)"), "damaged header");
    assert_header_refused(WITH_SHAPE("(2,)") "x", "damaged header");
    assert_header_refused("{'descr':'<i4','descr':'<i4','shape':(2,)}", "once each");
    assert_header_refused("{'descr':'<i4','shape':(2,)}", "damaged header");

    char future[] = "\x93NUMPY\4\0\0\0";
    char long_header[] = "\x93NUMPY\2\0\xFF\xFF\xFF\x7F";
    const reading version = read_bytes(future, sizeof future);
    const reading length = read_bytes(long_header, sizeof long_header);
    assert_contains(version.status.message, "version 4.0");
    assert_contains(length.status.message, "limit of 65535");
}

static size_t load(const char *path, char bytes[MAX_BYTES])
{
    size_t length = 0;
    WG_SCOPED wg_pool pool = {0};
    const char *text = wg_read_input_file(&pool, path, 1, &length, &(wg_status){0});
    require(text && length < MAX_BYTES / 2, "cannot use %s", path);
    memcpy(bytes, text, length);
    return length;
}

TEST(a_file_cut_anywhere_is_truncated)
{
    char bytes[MAX_BYTES];
    for (size_t length = load("tests/numpy/version_2.npy", bytes); length-- > 0;) {
        const reading cut = read_bytes(bytes, length);
        assert_contains(cut.status.message, "truncated");
    }
}

static size_t mutate(char bytes[MAX_BYTES], size_t length)
{
    static const char syntax[] = "0123456789(),'\"[]{}: L<>|ifuV";
    const size_t at = random_below(length < 90 ? length : 90);
    switch (random_below(6)) {
    case 0:
        bytes[at] = (char)random_word();
        return length;
    case 1:
        return random_below(length + 9);
    case 2:
        /* Within the header, whose padding gives way, so that its length stays true. */
        memmove(bytes + at + 1, bytes + at, 126 - at);
        break;
    case 3:
        memmove(bytes + at, bytes + at + 1, 126 - at);
        return length;
    default:
        break;
    }
    bytes[at] = syntax[random_below(sizeof syntax - 1)];
    return length;
}

/* NPY_FUZZ_ROUNDS asks for a longer run. */
TEST(mutated_files_are_read_or_refused)
{
    const char *setting = getenv("NPY_FUZZ_ROUNDS");
    const uint64_t rounds = setting ? strtoull(setting, NULL, 10) : 2000;
    glob_t files;
    assert_int_equal(glob("tests/numpy/*.npy", 0, NULL, &files), 0);
    seed_random(1);
    uint64_t accepted = 0;
    for (size_t i = 0; i < files.gl_pathc; ++i) {
        char original[MAX_BYTES] = {0};
        const size_t original_length = load(files.gl_pathv[i], original);
        for (uint64_t round = 0; round < rounds; ++round) {
            char bytes[MAX_BYTES];
            memcpy(bytes, original, sizeof bytes);
            size_t length = original_length;
            for (uint64_t edits = 1 + random_below(3); edits > 0; --edits)
                length = mutate(bytes, length);
            accepted += read_bytes(bytes, length).status.code == WG_OK;
        }
    }
    /* Both outcomes must be reached for the run to mean anything. */
    assert_in_range(accepted, rounds, rounds * files.gl_pathc / 2);
    globfree(&files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_of_other_writers_are_read),
        cmocka_unit_test(false_headers_are_refused_with_the_cause),
        cmocka_unit_test(a_file_cut_anywhere_is_truncated),
        cmocka_unit_test(mutated_files_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
