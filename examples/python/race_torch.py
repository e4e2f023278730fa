"""Races warpgauge's functions against PyTorch's, on the same tensors and for the same results.

python race_torch.py --precision=1%                   the GPU's time, with a cold cache
python race_torch.py --precision=1% --launch=batch    calls back to back, with the host's time
"""

from typing import Any

import torch

import warpgauge
from warpgauge import Input

ELEMENTS = [2**12] if warpgauge.BACKEND == "host" else [2**20, 2**24]
AXES = {"input_type": ["int32", "float32"], "elements": ELEMENTS}


def torch_sort(x: Any) -> Any:
    return torch.sort(x, stable=True)


@warpgauge.benchmark(
    axes=AXES,
    arguments=lambda input_type, elements: {"x": Input(elements, input_type)},
    rivals={"torch": torch_sort},
    reference=torch_sort,
    library="torch",
)
def sort(x: Any) -> Any:
    return warpgauge.sort(x)


# Both compute the indices too. Those of equal keys may differ, so only the values are compared.
def torch_topk(x: Any, k: int) -> Any:
    return torch.topk(x, k).values


@warpgauge.benchmark(
    axes={**AXES, "rows": [1, 64], "k": 32},
    arguments=lambda input_type, elements, rows, k: {
        "x": Input((rows, elements // rows), input_type),
        "k": k,
    },
    rivals={"torch": torch_topk},
    reference=torch_topk,
    library="torch",
)
def topk(x: Any, k: int) -> Any:
    return warpgauge.topk(x, k).values


@warpgauge.benchmark(
    axes=AXES,
    arguments=lambda input_type, elements: {
        "haystack": Input(elements, input_type, sorted=True),
        "needles": Input(elements, input_type),
    },
    rivals={"torch": torch.searchsorted},
    reference=torch.searchsorted,
    library="torch",
)
def searchsorted(haystack: Any, needles: Any) -> Any:
    return warpgauge.searchsorted(haystack, needles)


# Each adds floats in an order of its own, so they need a tolerance.
@warpgauge.benchmark(
    axes=AXES,
    arguments=lambda input_type, elements: {"x": Input(elements, input_type, between=(0, 1))},
    rivals={"torch": lambda x: torch.cumsum(x, 0)},
    reference=lambda x: torch.cumsum(x.double(), 0),
    rtol=1e-4,
    library="torch",
)
def cumsum(x: Any) -> Any:
    return warpgauge.cumsum(x, 0)


if __name__ == "__main__":
    warpgauge.main()
