"""Declares Python functions as benchmarks, and makes a program of them."""

from __future__ import annotations

import functools
import numbers
import os
import signal
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NoReturn, TypeVar

from . import _native
from ._cases import Benchmark, Case, Function, Session
from ._types import type_named

F = TypeVar("F", bound=Function)

# Values of wg_axis_kind.
_COUNT, _SIZE, _TYPE, _ENTROPY, _QUIET_CHOICE, _FLOAT, _STRING = 0, 1, 2, 3, 5, 7, 8

_declared: dict[str, Benchmark] = {}


def _axis(name: str, given: object) -> tuple[str, int, str]:
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    values: list[Any] = list(given) if is_list else [given]  # type: ignore[call-overload]
    if not values:
        raise ValueError(f"the axis {name} has no values")
    if name.endswith("_type"):
        kind, values = _TYPE, [type_named(value).c_name for value in values]
    elif name in ("distribution", "entropy"):
        kind = _QUIET_CHOICE if name == "distribution" else _ENTROPY
    elif any(isinstance(value, bool) for value in values):
        raise TypeError(f"the axis {name} has a bool: use 0 and 1")
    elif all(isinstance(value, numbers.Integral) for value in values):
        kind = _SIZE if name == "elements" else _COUNT
    elif all(isinstance(value, numbers.Real) for value in values):
        kind = _FLOAT
    elif all(isinstance(value, str) and "," not in value for value in values):
        kind = _STRING
    else:
        raise TypeError(f"the axis {name} must have numbers, or texts without a comma")
    return name, kind, ",".join(map(str, values))


def benchmark(
    *,
    arguments: Callable[..., Mapping[str, object]] | None = None,
    axes: Mapping[str, object] | None = None,
    rivals: Mapping[str, Function] | None = None,
    reference: Function | None = None,
    rtol: float = 0,
    atol: float = 0,
    work: Callable[..., Mapping[str, float]] | None = None,
    name: str | None = None,
    library: str | None = None,
    synchronizes: bool = False,
) -> Callable[[F], F]:
    """Declares the decorated function as a benchmark, which `main` runs.

    For each point of `axes`, `arguments(**point)` names what the function and its `rivals` are
    called with, in order: an Input, an Output, or any other value. `reference` gets all but the
    Outputs. What it returns must equal the Outputs, or without any the function's results, to
    within atol + rtol * abs(expected). `work(**point)` gives "items", "bytes" and the amounts of
    rates such as "FLOP/s".
    """
    if not (rtol >= 0 and atol >= 0):
        raise ValueError("rtol and atol must be 0 or more")
    for taken in {"native", "all", "copy", "read"} & set(rivals or ()):
        raise ValueError(f"a rival cannot be named {taken}, which the axis impl has already")
    declared_axes = tuple(_axis(axis, values) for axis, values in (axes or {}).items())

    def declare(function: F) -> F:
        algo = name or function.__name__
        if algo in _declared:
            raise ValueError(f"there is a benchmark named {algo} already")
        _declared[algo] = Benchmark(
            name=algo,
            functions={"native": function, **(rivals or {})},
            axes=declared_axes,
            type_axes=tuple(axis for axis, kind, _ in declared_axes if kind == _TYPE),
            arguments=arguments,
            reference=reference,
            rtol=rtol,
            atol=atol,
            work=work,
            library=library,
            synchronizes=synchronizes,
        )
        return function

    return declare


def run(benchmarks: Iterable[Benchmark], argv: Sequence[str], make_case: Function) -> int:
    """The harness's exit status. make_case gets the benchmark, and what harness.c passes."""
    sys.stdout.flush()
    declared = tuple(
        (each.name, each.axes, tuple(each.functions), functools.partial(make_case, each))
        for each in benchmarks
    )
    return _native.main(tuple(map(os.fsencode, argv)), declared)


class _Stopped(BaseException):
    pass


def _stop(number: int, frame: object) -> None:
    raise _Stopped(number)


def main(argv: Sequence[str] | None = None) -> NoReturn:
    """Runs the declared benchmarks as a program, with the harness's options, and exits."""
    if not _declared:
        raise RuntimeError("no function is decorated with warpgauge.benchmark")
    # The harness waits for these itself, but a thread that a library started earlier may get them.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    words = [sys.argv[0], *(sys.argv[1:] if argv is None else argv)]
    try:
        with Session() as session:
            status = run(_declared.values(), words, lambda of, *rest: Case(of, session, *rest))
    except _Stopped as stopped:
        signal.signal(stopped.args[0], signal.SIG_DFL)
        signal.raise_signal(stopped.args[0])
        raise
    sys.exit(status)
