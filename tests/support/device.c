#include "device.h"

#include <sys/mman.h>

#include "backends/paths.h"
#include "bench_utils/data/setup.h"
#include "test.h"

enum { POISON = 0xAB, MARGIN_BYTES = 64 };

typedef struct allocation {
    unsigned char *base;
    uint64_t bytes;
    const unsigned char *output; /* or NULL */
    uint64_t output_bytes;
    bool is_mapped;
} allocation;

const wg_backend *backend;
wg_device device;

static allocation allocations[256];
static size_t allocation_count;

static void succeed(wg_error error)
{
    require(!error, "%s", error);
}

int open_test_device(void **state)
{
    (void)state;
    backend = wg_linked_backend();
    succeed(backend->open(0, &device));
    return 0;
}

int close_test_device(void **state)
{
    (void)state;
    free_all();
    backend->close();
    return 0;
}

void free_all_on_device(void)
{
    while (allocation_count > 0) {
        const allocation *last = &allocations[--allocation_count];
        if (last->is_mapped)
            munmap(last->base, last->bytes);
        else
            backend->deallocate(last->base);
    }
}

void free_all(void)
{
    free_all_on_device();
    free_all_keys();
}

static allocation *remember(void *memory, uint64_t bytes)
{
    if (!memory) {
        print_message("no room for %" PRIu64 " bytes on this device\n", bytes);
        skip();
    }
    require(allocation_count < WG_LENGTH(allocations), "%s", "too many device arrays");
    allocations[allocation_count] = (allocation){.base = memory, .bytes = bytes};
    return &allocations[allocation_count++];
}

static allocation *allocate_filled(uint64_t bytes, uint8_t byte)
{
    void *memory = NULL;
    succeed(backend->allocate(bytes ? bytes : 1, &memory));
    allocation *made = remember(memory, bytes);
    succeed(backend->fill(memory, byte, bytes));
    return made;
}

void *device_array(wg_type type, uint64_t count, uint64_t shift)
{
    const uint64_t size = wg_type_size(type);
    return allocate_filled((shift + count) * size, POISON)->base + shift * size;
}

void *device_output(wg_type type, uint64_t count, uint64_t shift)
{
    const uint64_t size = wg_type_size(type);
    allocation *made =
        allocate_filled(MARGIN_BYTES + (shift + count) * size + MARGIN_BYTES, POISON);
    unsigned char *output = made->base + MARGIN_BYTES + shift * size;
    made->output = output;
    made->output_bytes = count * size;
    return output;
}

void *device_zeros(uint64_t bytes)
{
    if (!backend->is_emulated)
        return allocate_filled(bytes, 0)->base;
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    remember(memory == MAP_FAILED ? NULL : memory, bytes)->is_mapped = true;
    return memory;
}

static void copy_and_wait(void *to, const void *from, uint64_t bytes)
{
    succeed(backend->copy(to, from, bytes));
    succeed(backend->synchronize());
}

void *generated(wg_type type, uint64_t count, wg_data data)
{
    void *items = device_array(type, count, 0);
    assert_null(
        wg_generate(items, type, count, &data, (wg_source){random_word(), 0}, device.stream));
    return items;
}

void upload_to(void *memory, keys array)
{
    copy_and_wait(memory, array.bytes, array.count * wg_type_size(array.type));
}

void *upload(keys array, uint64_t shift)
{
    void *memory = device_array(array.type, array.count, shift);
    upload_to(memory, array);
    return memory;
}

static void assert_poisoned(const unsigned char *margin)
{
    unsigned char bytes[MARGIN_BYTES];
    copy_and_wait(bytes, margin, sizeof bytes);
    for (size_t i = 0; i < sizeof bytes; ++i)
        require(bytes[i] == POISON, "%s", "a kernel wrote outside its output");
}

keys download(const void *memory, wg_type type, uint64_t count)
{
    for (size_t i = 0; i < allocation_count; ++i) {
        if (allocations[i].output == memory) {
            assert_poisoned(allocations[i].output - MARGIN_BYTES);
            assert_poisoned(allocations[i].output + allocations[i].output_bytes);
        }
    }
    const keys array = new_keys(type, count);
    copy_and_wait(array.bytes, memory, count * wg_type_size(type));
    return array;
}

static keys ones(uint64_t count)
{
    const keys words = new_keys(WG_UINT32, count < 4096 ? count : 4096);
    for (uint64_t i = 0; i < words.count; ++i)
        set_bits(words, i, 1);
    return words;
}

void run_impl(const wg_impl *impl, const void *args)
{
    wg_call call = {.args = args, .policy = impl->policy, .stream = device.stream};
    call.scratch_bytes = impl->scratch_bytes ? impl->scratch_bytes(&call) : 0;
    call.scratch = device_array(WG_UINT8, call.scratch_bytes, 0);
    /* Ones look like counts and flags that an earlier launch has left. */
    if (random_below(2))
        upload_to(call.scratch, ones(call.scratch_bytes / sizeof(uint32_t)));
    succeed(impl->launch(&call));
    succeed(backend->synchronize());
}

static bool counts_paths(void)
{
    static bool has_said_so;
    /* A GPU counts none, and the tests' sizes reach theirs only under the emulator's own limits. */
    const bool counts = backend->is_emulated && !getenv("WARPGAUGE_EMULATED_GPU");
    if (!counts && !has_said_so)
        print_message("on this device, assertions on code paths are left out\n");
    has_said_so = true;
    return counts;
}

void run_impl_by(const char *path, const wg_impl *impl, const void *args)
{
    const uint64_t before = path ? wg_emulated_path_count(path) : 0;
    run_impl(impl, args);
    if (path && counts_paths())
        require(wg_emulated_path_count(path) > before, "the launch did not take '%s'", path);
}

void assert_paths_ran(const char *const *paths)
{
    for (; *paths && counts_paths(); ++paths)
        require(wg_emulated_path_count(*paths) > 0, "no launch took '%s'", *paths);
}

void forget_paths(void)
{
    wg_forget_emulated_paths();
}

void emulate_cooperative_launch(bool has_it)
{
    setenv("WARPGAUGE_COOPERATIVE_LAUNCH", has_it ? "1" : "0", 1);
    close_test_device(NULL);
    open_test_device(NULL);
}

round_range share_of_rounds(uint32_t rounds)
{
    if (!backend->is_emulated)
        return (round_range){0, rounds};
    return device.wave_width == 32 ? (round_range){0, rounds / 2}
                                   : (round_range){rounds / 2, rounds};
}

wg_impl row_of(const wg_impl *table, wg_type type, const void *policy)
{
    wg_impl row = *wg_find_impl(table, table->name, type);
    row.policy = policy ? policy : row.policy;
    return row;
}

void require_gpu(void)
{
    if (wg_linked_backend()->is_emulated) {
        print_message("this test needs a GPU\n");
        skip();
    }
}

const char *verdict_of(void (*check)(wg_case *c, const void *args), const void *args)
{
    static wg_case c;
    c = (wg_case){.backend = backend, .stream = device.stream};
    check(&c, args);
    wg_close_case(&c);
    require(c.status.code == WG_OK || c.status.code == WG_WRONG_RESULT, "%s", c.status.message);
    return c.status.message;
}
