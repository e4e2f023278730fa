"""PyTorch's conventions, on its CPU tensors."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

import warpgauge

torch = pytest.importorskip("torch")


def assert_same(ours: Any, theirs: Any) -> None:
    torch.testing.assert_close(ours, theirs, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("name", ["uint8", "int32", "int64", "bfloat16", "float16", "float32"])
def test_results_are_those_of_torch(name: str) -> None:
    torch.manual_seed(1)
    x = torch.randint(0, 50, (3, 400)).to(getattr(torch, name))
    if x.is_floating_point():
        x[1, ::37] = float("nan")
    for descending in (False, True):
        theirs = torch.sort(x, descending=descending, stable=True)
        assert_same(tuple(warpgauge.sort(x, descending=descending)), tuple(theirs))
        assert_same(warpgauge.topk(x, 20, 1, descending).values, x.topk(20, 1, descending).values)
    if name.endswith("16"):
        return
    assert_same(warpgauge.cumsum(x, dim=1), x.cumsum(1))
    assert_same(warpgauge.unique_consecutive(x, True, True), x.unique_consecutive(True, True))
    haystack = x[0].sort().values
    assert_same(warpgauge.searchsorted(haystack, x), torch.searchsorted(haystack, x))
    assert_same(warpgauge.merge(haystack, haystack.numpy()), haystack.repeat_interleave(2))


def test_refusals() -> None:
    x = torch.rand(4, 4)
    refused = {
        "strides": x.T,
        "device meta": x.to("meta"),
        "gradient": torch.nn.Parameter(x),
        "complex64": x.to(torch.complex64),
        "contiguous": x.to_sparse(),
        "negated": x._neg_view(),
    }
    for message, tensor in refused.items():
        with pytest.raises((TypeError, ValueError), match=message):
            warpgauge.sort(tensor)


@pytest.mark.filterwarnings("ignore:.*MaskedTensor")
def test_a_later_argument_is_not_misread() -> None:
    x, offsets = torch.arange(4.0), torch.tensor([0, 4])
    with pytest.raises(ValueError, match="other is a negated view"):
        warpgauge.merge(x.numpy(), x._neg_view())
    with pytest.raises(TypeError, match="offsets is a MaskedTensor with no memory"):
        warpgauge.segmented_sort(x, torch.masked.masked_tensor(offsets, offsets >= 0))


def test_the_race_is_verified(tmp_path: Path) -> None:
    race = Path(__file__).parents[2] / "examples" / "python" / "race_torch.py"
    report = tmp_path / "race.json"
    options = ["--benchmark_dry_run", f"--benchmark_out={report}"]
    subprocess.run([sys.executable, str(race), *options], check=True)
    assert [row["verified"] for row in warpgauge.load(report)] == [True] * 20


def test_an_option_in_a_tensor_is_read_in_every_call() -> None:
    x, descending = torch.tensor([3, 1, 2]), torch.tensor(True)
    assert warpgauge.argsort(x, 0, descending).tolist() == [0, 2, 1]
    padded = torch.tensor(False)
    assert warpgauge.unique_consecutive(x, padded=padded).tolist() == [3, 1, 2]
    padded.fill_(True)
    assert warpgauge.unique_consecutive(x, padded=padded)[1].tolist() == [3]
