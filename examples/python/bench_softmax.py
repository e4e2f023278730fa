"""A whole benchmark. It needs only NumPy on the emulator, and takes CuPy on a GPU."""

from typing import Any

import warpgauge

if warpgauge.BACKEND == "host":
    import numpy as xp
else:
    import cupy as xp  # type: ignore[no-redef]


def by_logarithms(x: Any) -> Any:
    return xp.exp(x - xp.log(xp.exp(x).sum(-1, keepdims=True)))


@warpgauge.benchmark(
    axes={"input_type": ["float32", "float64"], "columns": [128, 1024]},
    arguments=lambda input_type, columns: {
        "x": warpgauge.Input((64, columns), input_type, between=(-5, 5))
    },
    rivals={"logarithms": by_logarithms},
    reference=lambda x: by_logarithms(x.astype("float64")),
    rtol=1e-5,
)
def softmax(x: Any) -> Any:
    weights = xp.exp(x - x.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


if __name__ == "__main__":
    warpgauge.main()
