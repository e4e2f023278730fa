#include <warpgauge/bench.hpp>

__global__ void scale(const float *in, float *out, uint64_t n)
{
    const uint64_t i = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 0.5F * in[i];
}

int main(int argc, char **argv)
{
    warpgauge::program program;
    const auto body = [](warpgauge::state &s) {
        const uint64_t n = s.get_count("elements");
        const auto in = s.input<float>("in", n, warpgauge::between(-1, 1));
        const auto out = s.output<float>("out", n);
        s.launch([=](warpgauge::stream stream) {
            return wg_launch(scale, (n + 255) / 256, 256, stream, in.data(), out.data(), n);
        });
        s.expect(out, [=](uint64_t i) { return 0.5F * in[i]; });
    };
    program.add("scale", body).size_axis("elements", "2^20,2^24", "2^12");
    return program.run(argc, argv);
}
