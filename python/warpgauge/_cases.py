"""One case of a benchmark: its buffers, and the calls that the harness makes of it."""

from __future__ import annotations

import contextlib
import math
import operator
import os
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _native
from ._checks import HostArrays, difference, host_copies
from ._libraries import Array, HarnessLibrary, Shape, libraries_in_use, library_named
from ._types import BOOL, BY_CODE, type_named

Function = Callable[..., Any]


@dataclass(frozen=True)
class Input:
    """An array that the harness generates from its seed, or reads from a file of --input.

    It holds random bits, or values that are spread `between` two bounds.
    """

    shape: int | Sequence[int]
    dtype: object = "float32"
    between: tuple[float, float] | None = None
    sorted: bool = False


@dataclass(frozen=True)
class Output:
    """An array for the function to write. It is poisoned, so that an unwritten item is wrong."""

    shape: int | Sequence[int]
    dtype: object = "float32"


@dataclass(frozen=True)
class Benchmark:
    name: str
    functions: Mapping[str, Function]  # the native one first
    axes: tuple[tuple[str, int, str], ...] = ()
    type_axes: tuple[str, ...] = ()
    arguments: Callable[..., Mapping[str, object]] | None = None
    reference: Function | None = None
    rtol: float = 0
    atol: float = 0
    work: Callable[..., Mapping[str, float]] | None = None
    library: str | None = None
    synchronizes: bool = False


class Session(contextlib.ExitStack):
    """What lasts from the first case of a run to its end."""

    def __init__(self) -> None:
        super().__init__()
        self.libraries: list[HarnessLibrary] = []
        # The harness keeps the addresses of its buffers' names.
        self.names: dict[str, str] = {}
        # The latest exception of a user's function.
        self.error: Exception | None = None
        self.point: object = None

    def prepare(self, stream: int, point: object) -> None:
        """Makes the harness's stream the current one, which no timed call then pays for."""
        for library in libraries_in_use():
            if library not in self.libraries:
                self.libraries.append(library)
                self.callback(library.release_cache)
                self.enter_context(library.working_on(stream))
            # A graph on the second input is captured without a call before it, and so must find
            # its memory in the cache.
            if point != self.point:
                library.release_cache()
        self.point = point


def _describe(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    users = [each for each in frames if os.path.dirname(each.filename) != os.path.dirname(__file__)]
    place = f"{os.path.basename(users[0].filename)}:{users[0].lineno}: " if users else ""
    text = f"{place}{type(error).__name__}: {error}"
    return " ".join(text.replace("\0", " ").split()).encode(errors="replace").decode()


def _shape_of(buffer: Input | Output) -> Shape:
    extents = buffer.shape if isinstance(buffer.shape, Sequence) else [buffer.shape]
    shape = tuple(operator.index(extent) for extent in extents)
    if min(shape, default=0) < 0 or math.prod(shape) >= 2**63:
        raise ValueError(f"{shape} is no shape of an array")
    return shape


class Case:
    def __init__(
        self,
        benchmark: Benchmark,
        session: Session,
        handle: object,
        values: dict[str, Any],
        stream: int,
        is_live: bool,
    ) -> None:
        self.benchmark = benchmark
        self.session = session
        self.handle = handle
        self.arguments: list[object] = []
        self.inputs: list[object] = []  # the arguments that are no Output
        self.outputs: list[Array] = []
        # Each function's latest result. While these and the reference's are alive, no allocator
        # can hand a right answer to a function that writes nothing.
        self.results: dict[str, object] = {}
        self.reference_results: object = None
        self.expected: HostArrays | None = None
        self.latest = ""
        for axis in benchmark.type_axes:
            values[axis] = BY_CODE[values[axis]].name
        try:
            self._set_up(values, stream, is_live)
        except NotImplementedError as error:
            _native.mark_case(handle, "skipped", _describe(error))
        except Exception as error:
            session.error = error
            _native.mark_case(handle, "refused", _describe(error))

    def _set_up(self, values: dict[str, Any], stream: int, is_live: bool) -> None:
        benchmark = self.benchmark
        declared = benchmark.arguments(**values) if benchmark.arguments else {}
        if not isinstance(declared, Mapping):
            raise TypeError("arguments must return a dict, from names to arguments")
        buffers = [each for each in declared.values() if isinstance(each, (Input, Output))]
        library = library_named(benchmark.library) if buffers else None
        if is_live:
            self.session.prepare(stream, (benchmark.name, values))
        for name, wanted in declared.items():
            argument = wanted
            if library and isinstance(wanted, (Input, Output)):
                argument = self._add_buffer(library, name, wanted)
            self.arguments.append(argument)
            (self.outputs if isinstance(wanted, Output) else self.inputs).append(argument)
        work: dict[str, float] = {"items": math.prod(_shape_of(buffers[0]))} if buffers else {}
        work.update(benchmark.work(**values) if benchmark.work else {})
        for name, amount in work.items():
            _native.set_work(self.handle, name, amount)
        if benchmark.reference is None:
            _native.mark_case(self.handle, "unchecked")
        if benchmark.synchronizes:
            _native.mark_case(self.handle, "unheld")

    def _add_buffer(self, library: HarnessLibrary, name: str, buffer: Input | Output) -> Array:
        """None while cases are planned, and after an error."""
        name = self.session.names.setdefault(name, name)
        shape, of = _shape_of(buffer), type_named(buffer.dtype)
        count = math.prod(shape)
        if isinstance(buffer, Output):
            address = _native.add_output(self.handle, name, of.code, count)
        else:
            between = (0, 1) if of is BOOL else buffer.between or ()
            address = _native.add_input(self.handle, name, of.code, count, buffer.sorted, *between)
        return library.wrap(address, shape, count * of.size, of) if address else None

    def launch(self, name: str, is_captured: bool) -> None:
        if is_captured and self.benchmark.reference and not self.outputs:
            # One graph's results could lie in what another frees, and so uses as scratch.
            _native.mark_case(self.handle, "skipped", "only an Output can be checked in a graph")
            return
        self.latest = name
        # Freed first, so that the call can use that memory again, and need not ask the driver.
        self.results[name] = None
        try:
            self.results[name] = self.benchmark.functions[name](*self.arguments)
        except NotImplementedError as error:
            _native.mark_case(self.handle, "skipped", _describe(error))
        except Exception as error:
            if is_captured:
                # It has worked outside a graph, so it is skipped, as a row of C would be.
                reason = f"cannot be captured in a graph: {_describe(error)}"
                _native.mark_case(self.handle, "skipped", reason)
            else:
                self._fail(error, "")

    def check(self) -> None:
        benchmark = self.benchmark
        if benchmark.reference is None:
            return
        try:
            if self.expected is None:
                self.reference_results = benchmark.reference(*self.inputs)
                self.expected = host_copies(self.reference_results)
        except Exception as error:
            self._fail(error, "the reference: ")
            return
        try:
            found = host_copies(self.outputs or self.results[self.latest])
            wrong = difference(found, self.expected, benchmark.rtol, benchmark.atol)
        except Exception as error:
            self._fail(error, "")
            return
        if wrong:
            _native.mark_case(self.handle, "failed", wrong)

    def _fail(self, error: Exception, prefix: str) -> None:
        self.session.error = error
        _native.mark_case(self.handle, "failed", prefix + _describe(error))
