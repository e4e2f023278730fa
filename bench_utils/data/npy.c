#include "npy.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/input_file.h"
#include "base/pool.h"
#include "base/values.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "items and lengths are copied as they are");

#define MAGIC "\x93NUMPY"
#define SHAPE_TOO_LARGE "size overflow: the shape is beyond 2^59 items"

enum { MAGIC_BYTES = sizeof MAGIC - 1, MAX_HEADER_BYTES = 65535 };

/* NumPy has no bfloat16. The package ml_dtypes adds one, which is saved as two raw bytes.
 * It has no 128-bit integers either. Those are a struct of two halves, or 16 raw bytes. */
static const char *const type_codes[] = {
    [WG_INT8] = "i1",   [WG_INT16] = "i2",   [WG_INT32] = "i4",  [WG_INT64] = "i8",
    [WG_UINT8] = "u1",  [WG_UINT16] = "u2",  [WG_UINT32] = "u4", [WG_UINT64] = "u8",
    [WG_FLOAT] = "f4",  [WG_DOUBLE] = "f8",  [WG_HALF] = "f2",   [WG_BFLOAT16] = "V2",
    [WG_INT128] = NULL, [WG_UINT128] = "V16"};
#define HALVES(high) "[('low', '<u8'), ('high', '" high "')]"

/* The header is a Python dict, which differs from JSON only in spelling. This respells it in place:
 * quotes, tuples, True and False, a comma before a closing bracket, and Python 2's 10L. */
static void respell_as_json(char *text)
{
    wg_respell(wg_respell(wg_respell(text, '\'', '"'), '(', '['), ')', ']');
    bool is_quoted = false;
    for (char *at = text; *at; ++at) {
        is_quoted ^= *at == '"';
        const char *next = *at == ',' ? at + 1 + strspn(at + 1, " \t\r\n") : "";
        if (!is_quoted && (*at == 'L' || *next == ']' || *next == '}'))
            *at = ' ';
        else if (!is_quoted)
            *at = (char)tolower((unsigned char)*at);
    }
}

static bool parse_halves(json_t *descr, wg_type *type, wg_status *status)
{
    const char *words[4];
    if (json_unpack(descr, "[[ss!][ss!]!]", &words[0], &words[1], &words[2], &words[3]) == 0 &&
        strcmp(words[0], "low") == 0 && strcmp(words[1], "<u8") == 0 &&
        strcmp(words[2], "high") == 0) {
        *type = strcmp(words[3], "<i8") == 0 ? WG_INT128 : WG_UINT128;
        if (*type == WG_INT128 || strcmp(words[3], "<u8") == 0)
            return true;
    }
    return wg_set_error(status, WG_BAD_INPUT,
                        "this structured dtype is not supported: save one field, or 128-bit "
                        "integers as " HALVES("<i8") ", with '<u8' for both if they are unsigned");
}

static bool parse_type(json_t *descr, wg_type *type, wg_status *status)
{
    const char *word = json_string_value(descr);
    if (!word)
        return parse_halves(descr, type, status);
    const char *code = word + (word[0] && strchr("<>|=", word[0]));
    /* A mask is bytes of 0 and 1. */
    if (strcmp(code, "b1") == 0)
        code = type_codes[WG_UINT8];
    for (*type = WG_INT8; !type_codes[*type] || strcmp(code, type_codes[*type]) != 0; ++*type)
        if (*type == WG_UINT128)
            return wg_set_error(
                status, WG_BAD_INPUT,
                "the dtype '%.40s' is not supported: use integers or floats of up to 64 bits",
                word);
    return word[0] != '>' || wg_type_size(*type) == 1 ||
           wg_set_error(status, WG_BAD_INPUT,
                        "the big-endian byte order of '%s' is not supported: save a.astype('<%s')",
                        word, code);
}

static bool parse_shape(json_t *list, wg_shape *shape, wg_status *status)
{
    json_int_t rows = 1;
    json_int_t columns = 1;
    const size_t dimensions = json_array_size(list);
    if (dimensions > 2)
        return wg_set_error(status, WG_BAD_INPUT,
                            "more than the limit of 2 dimensions: save a.reshape(-1, a.shape[-1])");
    const char *format = dimensions == 2 ? "[II]" : dimensions == 1 ? "[I]" : "[]";
    if (json_unpack(list, format, &rows, &columns) != 0 || rows < 0 || columns < 0)
        return wg_set_error(status, WG_BAD_INPUT,
                            "damaged header: expected a shape such as (3, 4)");
    /* Sizes in bytes must not overflow: neither the items', nor that of an offset for each row. */
    const json_int_t limit = INT64_MAX / 16;
    if (rows > limit || columns > limit / (rows ? rows : 1))
        return wg_set_error(status, WG_BAD_INPUT, SHAPE_TOO_LARGE);
    *shape = (wg_shape){.type = shape->type, .count = (uint64_t)(rows * columns)};
    if (dimensions == 2)
        *shape = (wg_shape){shape->type, shape->count, true, (uint64_t)rows, (uint64_t)columns};
    return true;
}

static bool parse_header(char *text, wg_shape *shape, int *is_by_column, wg_status *status)
{
    WG_SCOPED wg_pool scratch = {0};
    respell_as_json(text);
    json_error_t error;
    json_t *header = wg_own_json(&scratch, json_loads(text, JSON_REJECT_DUPLICATES, &error));
    json_t *descr = NULL;
    json_t *list = NULL;
    if (!header && json_error_code(&error) == json_error_numeric_overflow)
        return wg_set_error(status, WG_BAD_INPUT, SHAPE_TOO_LARGE);
    if (json_unpack(header, "{so sb so !}", "descr", &descr, "fortran_order", is_by_column, "shape",
                    &list) != 0)
        return wg_set_error(status, WG_BAD_INPUT,
                            "damaged header: expected descr, fortran_order and shape, once each");
    return parse_type(descr, &shape->type, status) && parse_shape(list, shape, status);
}

static bool ends_early(FILE *file, const char *where, wg_status *status)
{
    return ferror(file) ? wg_set_error(status, WG_BAD_INPUT, "cannot read it: %s", strerror(errno))
                        : wg_set_error(status, WG_BAD_INPUT, "truncated: it ends %s", where);
}

static bool read_header_part(FILE *file, void *part, size_t bytes, wg_status *status)
{
    return fread(part, 1, bytes, file) == bytes || ends_early(file, "within its header", status);
}

static bool read_magic(FILE *file, wg_status *status)
{
    char magic[MAGIC_BYTES] = {0};
    const size_t count = fread(magic, 1, sizeof magic, file);
    if (memcmp(magic, "PK", 2) == 0)
        return wg_set_error(
            status, WG_BAD_INPUT,
            "this is a zip archive, such as .npz, not a .npy file: unzip it, or use numpy.save");
    if (!wg_check_unpacked("the file", magic, count, status))
        return false;
    if (memcmp(magic, MAGIC, count) != 0)
        return wg_set_error(status, WG_BAD_INPUT,
                            "this is not a .npy file: write one with numpy.save");
    return count == sizeof magic || ends_early(file, "before its header", status);
}

static bool read_header(FILE *file, wg_shape *shape, int *is_by_column, wg_status *status)
{
    uint8_t version[2];
    if (!read_magic(file, status) || !read_header_part(file, version, sizeof version, status))
        return false;
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return wg_set_error(status, WG_BAD_INPUT,
                            "format version %d.%d is not supported: use 1.0, 2.0 or 3.0",
                            version[0], version[1]);
    uint32_t length = 0;
    if (!read_header_part(file, &length, version[0] == 1 ? 2 : 4, status))
        return false;
    if (length > MAX_HEADER_BYTES)
        return wg_set_error(status, WG_BAD_INPUT, "the header is longer than the limit of %d bytes",
                            MAX_HEADER_BYTES);
    char text[MAX_HEADER_BYTES + 1];
    text[length] = '\0';
    return read_header_part(file, text, length, status) &&
           parse_header(text, shape, is_by_column, status);
}

/* Memory grows with what has arrived, so a false shape cannot exhaust it. */
static char *read_items(FILE *file, uint64_t bytes, wg_status *status)
{
    char *items = NULL;
    uint64_t filled = 0;
    uint64_t wanted = 0;
    do {
        wanted = bytes - filled > filled + BUFSIZ ? 2 * filled + BUFSIZ : bytes;
        char *larger = realloc(items, wanted + 1);
        if (!larger) {
            wg_out_of_memory(status);
            break;
        }
        items = larger;
        filled += fread(items + filled, 1, wanted - filled, file);
    } while (filled == wanted && filled < bytes);

    char where[96];
    snprintf(where, sizeof where, "after %" PRIu64 " of its %" PRIu64 " bytes of data", filled,
             bytes);
    if (filled < bytes)
        ends_early(file, where, status);
    else if (fgetc(file) != EOF)
        wg_set_error(status, WG_BAD_INPUT, "more follows its array: save one array in a file");
    if (status->code == WG_OK)
        return items;
    free(items);
    return NULL;
}

/* NumPy saves a transposed array column by column. Frees `items`. */
static char *in_rows(char *items, const wg_shape *shape, wg_status *status)
{
    const uint64_t size = wg_type_size(shape->type);
    char *rows = malloc(shape->count * size + 1);
    if (!rows)
        wg_out_of_memory(status);
    for (uint64_t i = 0; rows && i < shape->count; ++i)
        memcpy(rows + i * size,
               items + (i % shape->columns * shape->rows + i / shape->columns) * size, size);
    free(items);
    return rows;
}

void *wg_read_npy(FILE *file, wg_shape *shape, wg_status *status)
{
    int is_by_column = false;
    if (!read_header(file, shape, &is_by_column, status))
        return NULL;
    char *items = read_items(file, shape->count * wg_type_size(shape->type), status);
    return items && is_by_column && shape->is_batch ? in_rows(items, shape, status) : items;
}

void wg_write_npy_header(FILE *file, const wg_shape *shape)
{
    /* The format wants the items at a multiple of 64 bytes. 128 leaves room for any shape. */
    enum { ITEMS_AT = 128, TEXT_BYTES = ITEMS_AT - MAGIC_BYTES - 4 };
    const uint8_t version_and_length[] = {1, 0, TEXT_BYTES, 0};
    char text[TEXT_BYTES] = "{'descr': ";
    if (wg_is_128_bit(shape->type))
        wg_append(text, sizeof text, HALVES("<%c8"), shape->type == WG_INT128 ? 'i' : 'u');
    else
        wg_append(text, sizeof text, "'%c%s'", wg_type_size(shape->type) > 1 ? '<' : '|',
                  type_codes[shape->type]);
    wg_append(text, sizeof text, ", 'fortran_order': False, 'shape': (");
    if (shape->is_batch)
        wg_append(text, sizeof text, "%" PRIu64 ", %" PRIu64 "), }", shape->rows, shape->columns);
    else
        wg_append(text, sizeof text, "%" PRIu64 ",), }", shape->count);
    fputs(MAGIC, file);
    fwrite(version_and_length, 1, sizeof version_and_length, file);
    fprintf(file, "%-*s\n", TEXT_BYTES - 1, text);
}
