/* A new benchmark of one kernel of your own. */
#include <vector>
#include <warpgauge/bench.h>
#include <warpgauge/kernel.h>

struct job {
    const int32_t *in;
    int32_t *out;
    uint64_t count;
};

static __global__ void reverse(job j)
{
    const uint64_t i = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < j.count)
        j.out[i] = j.in[j.count - 1 - i];
}

static wg_error launch(const wg_call *call)
{
    const job &j = *static_cast<const job *>(call->args);
    return wg_launch(reverse, (j.count + 255) / 256, 256, call->stream, j);
}

static void setup(wg_case *c, void *args)
{
    const uint64_t n = wg_axis_count(c, "elements");
    *static_cast<job *>(args) = {static_cast<const int32_t *>(wg_input(c, "in", WG_INT32, n, {})),
                                 static_cast<int32_t *>(wg_output(c, "out", WG_INT32, n)), n};
    wg_set_items(c, n);
}

static void check(wg_case *c, const void *args)
{
    const job &j = *static_cast<const job *>(args);
    std::vector<int32_t> in(j.count), out(j.count);
    if (wg_copy(c, in.data(), j.in, 4 * j.count) && wg_copy(c, out.data(), j.out, 4 * j.count) &&
        out != std::vector<int32_t>(in.rbegin(), in.rend()))
        wg_fail(c, "out is not the reverse of in");
}

int main(int argc, char **argv)
{
    static const wg_axis axes[] = {WG_ELEMENTS_AXIS, {}};
    static const wg_impl rows[] = {{.name = "mine", .launch = launch}, {}};
    const wg_impl_table impls[] = {[] { return &rows[0]; }, nullptr};
    const wg_benchmark benchmark = {"reverse", axes, impls, sizeof(job), setup, nullptr, check};
    return wg_main(&benchmark, argc, argv);
}
