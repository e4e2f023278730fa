"""Times a Triton kernel that writes to an Output, beside PyTorch's. It needs a GPU."""

from typing import Any

import torch
import triton
import triton.language as tl

import warpgauge
from warpgauge import Input, Output


# Triton reads the annotations of a kernel, so only its own may stand there.
@triton.jit  # type: ignore[untyped-decorator]
def add_blocks(a, b, out, count, BLOCK: tl.constexpr):  # type: ignore[no-untyped-def]
    at = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    is_inside = at < count
    tl.store(out + at, tl.load(a + at, is_inside) + tl.load(b + at, is_inside), is_inside)


@warpgauge.benchmark(
    axes={"elements": [2**20, 2**24], "block": [256, 1024]},
    arguments=lambda elements, block: {
        "a": Input(elements, between=(-1, 1)),
        "b": Input(elements, between=(-1, 1)),
        "out": Output(elements),
        "block": block,
    },
    rivals={"torch": lambda a, b, out, block: torch.add(a, b, out=out)},
    reference=lambda a, b, block: a + b,
    work=lambda elements, block: {"FLOP/s": elements},
    library="torch",
)
def add(a: Any, b: Any, out: Any, block: int) -> None:
    add_blocks[(triton.cdiv(a.numel(), block),)](a, b, out, a.numel(), BLOCK=block)


if __name__ == "__main__":
    warpgauge.main()
