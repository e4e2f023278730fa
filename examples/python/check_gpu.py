"""Checks on a GPU what the emulator cannot show, and prints each figure beside its goal.

It needs PyTorch, and also uses CuPy and Triton if they are installed. The exit status is 1 if a
check fails. Without a GPU it says that it is skipped. With --rehearse it runs there all the same,
on small CPU tensors and without streams or graphs, which tests only this script. Arguments such as
check_graph choose among the checks.
"""

from __future__ import annotations

import functools
import importlib.util
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import warpgauge
from warpgauge import _native

IS_REHEARSAL = warpgauge.BACKEND == "host"
if IS_REHEARSAL and "--rehearse" not in sys.argv:
    print("Skipped: warpgauge was built for the emulator, and these checks need a GPU.")
    sys.exit(0)

import torch  # noqa: E402

if not IS_REHEARSAL and not torch.cuda.is_available():
    print("Skipped: PyTorch finds no GPU.")
    sys.exit(0)

Call = Callable[[], Any]
Verdicts = Iterator[tuple[bool, str]]

DEVICE = "cpu" if IS_REHEARSAL else "cuda"
SMALL = 2**10
LARGE = [2**12] if IS_REHEARSAL else [2**20, 2**24]
SEGMENT = 256
RESULTS_IN_TURN = 21


def synchronize() -> None:
    if not IS_REHEARSAL:
        torch.cuda.synchronize()


class Data:
    """Tensors that keep their addresses when they get new contents."""

    def __init__(self, count: int, dtype: Any) -> None:
        self.keys, self.ascending, self.bits = torch.empty(3, count, dtype=dtype, device=DEVICE)
        self.offsets = torch.arange(0, count + 1, SEGMENT, device=DEVICE)
        self.refill()

    def refill(self) -> None:
        self.keys.random_(-(2**20), 2**20)
        self.ascending.copy_(self.keys.sort().values)
        self.keys.random_(-(2**20), 2**20)
        # Sums of these are exact in any order.
        self.bits.random_(0, 2)

    def pairs(self) -> dict[str, tuple[Call, Call]]:
        """Our call and PyTorch's, for each function."""
        keys, ascending, bits = self.keys, self.ascending, self.bits
        rows = keys.view(-1, SEGMENT)
        return {
            "sort": (lambda: warpgauge.sort(keys), lambda: keys.sort(stable=True)),
            "argsort": (lambda: warpgauge.argsort(keys), lambda: keys.argsort(stable=True)),
            "topk": (lambda: warpgauge.topk(keys, 128).values, lambda: keys.topk(128).values),
            "searchsorted": (
                lambda: warpgauge.searchsorted(ascending, keys),
                lambda: torch.searchsorted(ascending, keys),
            ),
            "merge": (
                lambda: warpgauge.merge(ascending, ascending),
                lambda: torch.cat([ascending, ascending]).sort().values,
            ),
            "cumsum": (lambda: warpgauge.cumsum(bits, 0), lambda: bits.cumsum(0)),
            "unique_consecutive": (
                lambda: warpgauge.unique_consecutive(bits),
                lambda: bits.unique_consecutive(),
            ),
            "segmented_sort": (
                lambda: warpgauge.segmented_sort(keys, self.offsets),
                lambda: rows.sort(stable=True),
            ),
        }

    def without_waiting(self, name: str) -> Call:
        if name == "unique_consecutive":
            return lambda: warpgauge.unique_consecutive(self.bits, padded=True)
        return self.pairs()[name][0]


def are_equal(ours: Any, theirs: Any) -> bool:
    if not isinstance(theirs, tuple):
        if isinstance(ours, tuple):  # a padded result and its length
            ours = ours[0][: int(ours[1])]
        return bool(ours.dtype == theirs.dtype and torch.equal(ours.flatten(), theirs.flatten()))
    return all(map(are_equal, ours, theirs))


def each_data() -> Iterator[tuple[str, Data]]:
    for dtype in (torch.int32, torch.float32):
        for count in (SMALL, *LARGE):
            yield f"{count} of {dtype}", Data(count, dtype)


def check_results() -> Verdicts:
    for label, data in each_data():
        for name, (ours, theirs) in data.pairs().items():
            yield are_equal(ours(), theirs()), f"{name}, {label}"


def check_replays() -> Verdicts:
    for label, data in each_data():
        for name, (ours, theirs) in data.pairs().items():
            for _ in range(20):
                ours()
            data.refill()
            before = _native.replay_count()
            found = ours()
            is_replay = _native.replay_count() > before
            is_sound = are_equal(found, theirs()) and (is_replay or warpgauge.BACKEND != "cuda")
            yield is_sound, f"{name}, {label}, {'replayed' if is_replay else 'not replayed'}"
            del found


def check_side_stream() -> Verdicts:
    for label, data in each_data():
        for name, (_, theirs) in data.pairs().items():
            synchronize()
            with torch.cuda.stream(torch.cuda.Stream()):
                # A call on any other stream would overtake this, and read the old contents.
                torch.cuda._sleep(20_000_000)
                data.refill()
                found = data.without_waiting(name)()
                yield are_equal(found, theirs()), f"{name}, {label}"


def check_graph() -> Verdicts:
    for label, data in each_data():
        for name, (_, theirs) in data.pairs().items():
            ours = data.without_waiting(name)
            ours()
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                found = ours()
            for replay in (1, 2):
                data.refill()
                graph.replay()
                yield are_equal(found, theirs()), f"{name}, {label}, replay {replay}"


def check_cupy() -> Verdicts:
    import cupy

    for stream in (cupy.cuda.Stream.null, cupy.cuda.Stream(non_blocking=True)):
        with stream:
            x = cupy.random.randint(-1000, 1000, LARGE[0], "int32")
            ascending = cupy.sort(x)
            pairs = {
                "sort": (warpgauge.sort(x), ascending),
                "argsort": (warpgauge.argsort(x), cupy.argsort(x)),
                "topk": (warpgauge.topk(x, 128).values, ascending[::-1][:128]),
                "searchsorted": (warpgauge.searchsorted(ascending, x), ascending.searchsorted(x)),
                "merge": (warpgauge.merge(ascending, ascending), ascending.repeat(2)),
                "cumsum": (warpgauge.cumsum(x), cupy.cumsum(x)),
                "unique_consecutive": (warpgauge.unique_consecutive(ascending), cupy.unique(x)),
                "segmented_sort": (
                    warpgauge.segmented_sort(x, cupy.arange(0, x.size + 1, SEGMENT)),
                    cupy.sort(x.reshape(-1, SEGMENT)).ravel(),
                ),
            }
            for name, (ours, theirs) in pairs.items():
                is_same = isinstance(ours, cupy.ndarray) and ours.dtype == theirs.dtype
                yield is_same and bool((ours == theirs).all()), f"{name}, stream {stream.ptr:#x}"
    us = 1e6 * seconds_of(lambda: warpgauge.argsort(x), waits=False)
    yield us <= 15, f"host time of argsort: {us:.1f} us (at most 15, aim 6)"
    with stream:
        stream.begin_capture()
        found = warpgauge.sort(x)
        graph = stream.end_capture()
        x += 1
        graph.launch(stream)
        yield bool((found == ascending + 1).all()), "sort in a graph"


def seconds_of(call: Call, waits: bool, calls: int = 200) -> float:
    """The median of a call on the host's clock. The device is idle when each begins."""
    samples = []
    for _ in range(3 if IS_REHEARSAL else calls):
        synchronize()
        start = time.perf_counter()
        call()
        if waits:
            synchronize()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def keep(results: list[Any], call: Call) -> None:
    results.append(call())


def check_host_time() -> Verdicts:
    for label, data in each_data():
        for name in data.pairs():
            call = data.without_waiting(name)
            us = 1e6 * seconds_of(call, waits=False)
            # Results that are kept make the next call's addresses new, so nothing is replayed.
            kept = [call() for _ in range(RESULTS_IN_TURN)]
            kept.clear()
            anew = 1e6 * seconds_of(functools.partial(keep, kept, call), False, RESULTS_IN_TURN)
            yield us <= 15, f"{name}, {label}: {us:.1f} us (at most 15, aim 6); {anew:.1f} anew"


def check_end_to_end() -> Verdicts:
    speedups = []
    for label, data in each_data():
        for name, (ours, theirs) in data.pairs().items() if len(data.keys) > SMALL else ():
            speedups.append(seconds_of(theirs, waits=True) / seconds_of(ours, waits=True))
            yield speedups[-1] >= 1, f"{name}, {label}: {speedups[-1]:.2f}x (at least 1)"
    mean = statistics.geometric_mean(speedups)
    yield mean >= 2, f"geometric mean: {mean:.2f}x (at least 2, aim 3)"


def run_program(*command: str | Path) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        options = ["--precision=0.5%", f"--benchmark_out={report}"]
        subprocess.run([*command, *options], check=True, stdout=subprocess.DEVNULL)
        return warpgauge.load(report)


def cumsum_from_python(count: int) -> float:
    # Like the program, it gets new memory: arrays that lie far apart cost more misses in the TLB.
    torch.cuda.empty_cache()
    x = torch.rand(count, device=DEVICE)
    row = warpgauge.measure(lambda: warpgauge.cumsum(x, 0), precision="0.5%", max_time="0.1s")
    return float(row["gpu_median"])


def check_against_c() -> Verdicts:
    """A scan's time does not depend on its data, and the package adds no kernel to it."""
    program = Path(warpgauge.__file__).parent / "prefix" / "bin" / "bench_scan"
    for count in (SMALL, *LARGE):
        axes = ["subalgo=inclusive_sum", "input_type=float", f"elements={count}", "impl=native"]
        flags = ["--max_time=0.1s", *(f"--axis={axis}" for axis in axes)]
        in_c = statistics.median(run_program(program, *flags)[0]["gpu_median"] for _ in range(3))
        in_python = statistics.median(cumsum_from_python(count) for _ in range(3))
        yield (
            abs(in_python - in_c) <= max(0.03 * in_c, 0.5),
            f"cumsum, {count}: {in_python:.2f} us, and {in_c:.2f} from C (within 3% or 0.5 us)",
        )


def check_harness() -> Verdicts:
    x = torch.rand(SMALL, device=DEVICE)
    row = warpgauge.measure(lambda: x.sum().item(), precision="5%")
    yield "unheld" in row["marks"], "a function that waits ends, and is marked unheld"
    examples = {"race_torch.py": "torch", "bench_triton.py": "triton", "bench_softmax.py": "cupy"}
    for example, module in examples.items():
        if not importlib.util.find_spec(module):
            print(f"skipped {example}: {module} is not installed")
            continue
        # Only that one writes to an Output, as a graph needs.
        graph = ["--launch=graph"] if module == "triton" else []
        for mode in ("--launch=single", "--check_streams", *graph):
            path = Path(__file__).with_name(example)
            rows = run_program(sys.executable, path, mode, "--max_time=0.02s")
            is_sound = all(row.get("verified") and "unheld" not in row["marks"] for row in rows)
            yield is_sound, f"{example} {mode}"


def main() -> int:
    torch.manual_seed(1)
    checks = [check_results, check_replays, check_host_time, check_end_to_end, check_against_c]
    if not IS_REHEARSAL:
        checks += [check_side_stream, check_graph, check_harness]
        if importlib.util.find_spec("cupy"):
            checks.append(check_cupy)
        else:
            print("skipped check_cupy: CuPy is not installed")
    named = [check for check in checks if check.__name__ in sys.argv]
    failures = 0
    for check in named or checks:
        for has_passed, text in check():
            print(f"{'ok' if has_passed else 'FAILED':7} {check.__name__}: {text}", flush=True)
            failures += not has_passed
    print(f"{failures} checks failed.")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
