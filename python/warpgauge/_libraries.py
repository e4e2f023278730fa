"""What DLPack leaves to each library of arrays: its allocator and its current stream."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import importlib.util
import math
import operator
import sys
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy

from . import _native
from ._types import BY_DLPACK, TYPES, UINT8, Type

Array = Any
Shape = tuple[int, ...]
# The address, the type, the shape, the device's number, and what keeps the address valid. A plain
# tuple is the quickest to make.
View = tuple[int, Type, Shape, int, object]
# The arguments with which a library's allocator makes an array.
Order = tuple[object, ...]
# The allocator, what gives an array's address, what gives the order for some bytes of scratch, the
# device, the stream, and whether to wait for it.
Place = tuple[Callable[..., Array], Callable[[Array], int], Callable[[int], Order], int, int, bool]

IS_EMULATED = _native.BACKEND == "host"
_DLPACK_DEVICES = {1: "cpu", 2: "cuda", 3: "pinned cpu", 10: "rocm", 11: "pinned cpu", 13: "cuda"}
_OWN_DEVICE = {"host": "cpu", "cuda": "cuda", "hip": "rocm"}[_native.BACKEND]
# DLPack's numbers for CUDA's default stream, whose handle is 0, and for "do not synchronize".
_DEFAULT_STREAM = 1 if _native.BACKEND == "cuda" else 0
_NO_STREAM = -1


def _wrong_device(name: str, device: object) -> ValueError:
    return ValueError(
        f"{name} is on the device {device}, but warpgauge was built for the "
        f"{_native.BACKEND} back end, which needs a {_OWN_DEVICE} array"
    )


def _wrong_type(name: str, dtype: object) -> TypeError:
    return TypeError(f"{name} has the dtype {dtype}, which is none of {', '.join(TYPES)}")


def _wrong_strides(name: str) -> ValueError:
    return ValueError(f"{name} has strides that are not contiguous and row-major: pass a copy")


def _negated(name: str) -> ValueError:
    return ValueError(f"{name} is a negated view, whose sign would be lost: call resolve_neg")


def _view_by_dlpack(array: Array, name: str, stream: int, is_written: bool = False) -> View:
    options = {} if IS_EMULATED else {"stream": stream}
    try:
        try:
            capsule = array.__dlpack__(max_version=(1, 0), **options)
        except TypeError:  # a producer from before DLPack 1.0
            capsule = array.__dlpack__(**options)
    except BufferError as error:
        dtype = getattr(array, "dtype", "unknown")
        raise BufferError(f"{name}, of dtype {dtype}, cannot be shared: {error}") from None
    address, code, shape, (_, device), is_row_major, is_writable = _native.read_capsule(capsule)
    if code not in BY_DLPACK:
        raise _wrong_type(name, getattr(array, "dtype", code))
    if not is_row_major:
        raise _wrong_strides(name)
    if address % BY_DLPACK[code].size:
        raise ValueError(f"{name} is not aligned to the size of its items")
    if is_written and not is_writable:
        raise TypeError(f"{name} would be a {type(array).__name__}, which cannot be written")
    return address, BY_DLPACK[code], shape, device, capsule


def _address_by_dlpack(array: Array) -> int:
    return _view_by_dlpack(array, "the result", _DEFAULT_STREAM)[0]


class Library:
    """Any library of the array API standard. That has no current stream, so a call runs on the
    default stream, and waits for it."""

    is_torch = False

    def __init__(self, module: Any) -> None:
        self.module = module
        self.scratch_order = functools.lru_cache(256)(lambda size: self.order((size,), UINT8))

    def stream(self, device: int) -> int:
        return 0

    def view(self, array: Array, name: str) -> View:
        """Of any library's array, which is then ready on this one's stream."""
        if not hasattr(array, "__dlpack_device__"):
            raise TypeError(f"{name} is a {type(array).__name__}, and no DLPack array")
        if hasattr(array, "mask") and isinstance(array, numpy.ma.MaskedArray):
            raise TypeError(f"{name} is a masked array, whose mask would be lost")
        if hasattr(array, "is_neg") and array.is_neg():
            raise _negated(name)
        kind, device = array.__dlpack_device__()
        if _OWN_DEVICE != _DLPACK_DEVICES.get(kind) and not (IS_EMULATED and kind in (3, 11)):
            raise _wrong_device(name, _DLPACK_DEVICES.get(kind, f"of DLPack type {int(kind)}"))
        return _view_by_dlpack(array, name, self.stream(device) or _DEFAULT_STREAM)

    def order(self, shape: Shape, of: Type) -> Order:
        return tuple(shape), of.name

    def place(self, like: Array, device: int) -> Place:
        def empty(shape: Shape, name: str) -> Array:
            array = self.module.empty(shape, dtype=getattr(self.module, name), device=like.device)
            made = _view_by_dlpack(array, "the result", _DEFAULT_STREAM, is_written=True)[1]
            if made.name != name:
                raise TypeError(f"{self.module.__name__} makes {made.name} when asked for {name}")
            return array

        return empty, _address_by_dlpack, self.scratch_order, device, 0, True

    def cast(self, array: Array, to: Type) -> Array:
        return self.module.astype(array, getattr(self.module, to.name))


class HarnessLibrary(Library):
    """One with which the harness can work too."""

    def wrap(self, address: int, shape: Shape, size: int, of: Type) -> Array:
        """An array over `size` bytes that it does not own."""
        raise NotImplementedError

    @contextlib.contextmanager
    def working_on(self, stream: int) -> Iterator[None]:
        """Makes the stream current, once earlier work on the device has ended."""
        yield

    def release_cache(self) -> None:
        """Gives unused memory back to the device."""


class NumPy(HarnessLibrary):
    def place(self, like: Array, device: int) -> Place:
        return numpy.empty, _address_by_dlpack, self.scratch_order, device, 0, False

    def cast(self, array: Array, to: Type) -> Array:
        return numpy.from_dlpack(array).astype(to.name)

    def wrap(self, address: int, shape: Shape, size: int, of: Type) -> Array:
        memory = memoryview((ctypes.c_char * size).from_address(address))
        return numpy.ndarray(shape, of.name, memory)


class Torch(HarnessLibrary):
    is_torch = True

    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.dtypes = {name: getattr(module, name, None) for name in TYPES}
        self.types = {dtype: TYPES[name] for name, dtype in self.dtypes.items()}
        self.is_for_our_gpu = (module.version.hip is not None) == (_native.BACKEND == "hip")
        # torch.compile's code makes these calls, which take half the time of the public ones.
        self.raw_stream = getattr(module._C, "_cuda_getCurrentRawStream", None) or (
            lambda device: module.cuda.current_stream(device).cuda_stream
        )
        self.current_device = getattr(module._C, "_cuda_getDevice", module.cuda.current_device)
        guards = getattr(getattr(module._C, "_dynamo", None), "guards", None)
        allocator = "_empty_strided_cpu" if IS_EMULATED else "_empty_strided_cuda"
        self.empty_on_current = getattr(guards, allocator, None)
        self.address_of = module.Tensor.data_ptr

    def stream(self, device: int) -> int:
        return 0 if IS_EMULATED else self.raw_stream(device)

    def view(self, array: Array, name: str) -> View:
        # Tensor.__dlpack__ is written in Python, and costs more than all of this.
        torch = self.module
        if not isinstance(array, torch.Tensor):
            return super().view(array, name)
        if not (array.is_cpu if IS_EMULATED else array.is_cuda and self.is_for_our_gpu):
            raise _wrong_device(name, array.device)
        of = self.types.get(array.dtype)
        if of is None:
            raise _wrong_type(name, array.dtype)
        if array.layout is not torch.strided or not array.is_contiguous():
            raise _wrong_strides(name)
        if array.is_neg():
            raise _negated(name)
        if array.requires_grad and torch.is_grad_enabled():
            raise ValueError(f"{name} requires a gradient, and warpgauge has none: detach it")
        address = array.data_ptr()
        # A tensor that wraps others, or is being traced, has a storage at address 0.
        if address <= array.storage_offset() * of.size and array.numel():
            raise TypeError(f"{name} is a {type(array).__name__} with no memory of its own")
        if address % of.size:
            raise ValueError(f"{name} is not aligned to the size of its items")
        return address, of, array.shape, 0 if IS_EMULATED else array.get_device(), array

    def order(self, shape: Shape, of: Type) -> Order:
        extents = [max(extent, 1) for extent in shape]
        strides = tuple(math.prod(extents[dim + 1 :]) for dim in range(len(shape)))
        return tuple(shape), strides, self.dtypes[of.name]

    def empty_on(self, device: int, shape: Shape, strides: Shape, dtype: object) -> Array:
        place = "cpu" if IS_EMULATED else device
        return self.module.empty_strided(shape, strides, dtype=dtype, device=place)

    def place(self, like: Array, device: int) -> Place:
        empty = self.empty_on_current
        if not empty or not (IS_EMULATED or device == self.current_device()):
            empty = functools.partial(self.empty_on, device)
        return empty, self.address_of, self.scratch_order, device, self.stream(device), False

    def cast(self, array: Array, to: Type) -> Array:
        is_own = isinstance(array, self.module.Tensor)
        return (array if is_own else self.module.from_dlpack(array)).to(self.dtypes[to.name])

    def wrap(self, address: int, shape: Shape, size: int, of: Type) -> Array:
        if size == 0:
            place = "cpu" if IS_EMULATED else _native.current_device()
            return self.module.empty(shape, dtype=self.dtypes[of.name], device=place)
        if IS_EMULATED:
            raw = self.module.from_numpy(NumPy(numpy).wrap(address, (size,), size, UINT8))
        else:
            # That interface has no bfloat16, so it carries bytes.
            interface = {"shape": (size,), "typestr": "|u1", "data": (address, False), "version": 2}
            raw = self.module.as_tensor(
                SimpleNamespace(__cuda_array_interface__=interface),
                device=self.module.device("cuda", _native.current_device()),
            )
        return raw.view(self.dtypes[of.name]).view(shape)

    @contextlib.contextmanager
    def working_on(self, stream: int) -> Iterator[None]:
        cuda = self.module.cuda
        if IS_EMULATED or not cuda.is_available():
            yield
            return
        device = _native.current_device()
        cuda.synchronize(device)
        with cuda.stream(cuda.ExternalStream(stream, device=device)):
            yield

    def release_cache(self) -> None:
        if not IS_EMULATED:
            self.module.cuda.empty_cache()


class CuPy(HarnessLibrary):
    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.types = {numpy.dtype(name): of for name, of in TYPES.items() if name != "bfloat16"}
        self.address_of = operator.attrgetter("data.ptr")

    def stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)

    def view(self, array: Array, name: str) -> View:
        if not isinstance(array, self.module.ndarray) or IS_EMULATED:
            return super().view(array, name)
        # The usual array needs no capsule, and DLPack finds what is wrong with any other.
        of, memory = self.types.get(array.dtype), array.data
        if of and array.flags.c_contiguous and memory.ptr % of.size == 0 and memory.device_id >= 0:
            return memory.ptr, of, array.shape, memory.device_id, array
        return _view_by_dlpack(array, name, _NO_STREAM)

    def place(self, like: Array, device: int) -> Place:
        # It allocates on the current device, which by then is this one.
        empty = self.module.ndarray
        return empty, self.address_of, self.scratch_order, device, self.stream(device), False

    def cast(self, array: Array, to: Type) -> Array:
        own = array if isinstance(array, self.module.ndarray) else self.module.from_dlpack(array)
        with own.device:
            return own.astype(to.name)

    def wrap(self, address: int, shape: Shape, size: int, of: Type) -> Array:
        cuda = self.module.cuda
        memory = cuda.UnownedMemory(address, size, None, _native.current_device())
        return self.module.ndarray(shape, of.name, cuda.MemoryPointer(memory, 0))

    @contextlib.contextmanager
    def working_on(self, stream: int) -> Iterator[None]:
        if IS_EMULATED:
            yield
            return
        self.module.cuda.runtime.deviceSynchronize()
        with self.module.cuda.ExternalStream(stream, _native.current_device()):
            yield

    def release_cache(self) -> None:
        self.module.get_default_memory_pool().free_all_blocks()


_KNOWN: dict[str, type[HarnessLibrary]] = {"numpy": NumPy, "torch": Torch, "cupy": CuPy}
_USABLE = ("numpy", "torch") if IS_EMULATED else ("torch", "cupy")
_by_class: dict[type, Library] = {}


@functools.cache
def _imported(name: str) -> HarnessLibrary:
    return _KNOWN[name](importlib.import_module(name))


def library_named(name: str | None) -> HarnessLibrary:
    """By default the first usable one that is imported, else the first that is installed."""
    if name is None:
        found = [each for each in _USABLE if each in sys.modules]
        name = next(iter(found or filter(importlib.util.find_spec, _USABLE)), _USABLE[0])
    if name not in _USABLE:
        raise ValueError(f"the {_native.BACKEND} back end takes {' or '.join(_USABLE)}, not {name}")
    return _imported(name)


def libraries_in_use() -> list[HarnessLibrary]:
    return [_imported(name) for name in _USABLE if name in sys.modules]


def library_of(array: Array) -> Library:
    """The one that makes the results for this array."""
    library = _by_class.get(type(array))
    if library is None:
        packages = [base.__module__.partition(".")[0] for base in type(array).__mro__]
        known = [package for package in packages if package in _KNOWN]
        if known:
            library = _imported(known[0])
        elif hasattr(array, "__array_namespace__"):
            library = Library(array.__array_namespace__())
        else:
            library = library_named(None)
        _by_class[type(array)] = library
    return library


def to_host(array: Array) -> numpy.ndarray[Any, Any]:
    """A copy, made on the array's current stream. bfloat16 becomes float32."""
    library = library_of(array)
    if library.is_torch and isinstance(array, library.module.Tensor):
        tensor = array.detach().cpu()
        array = (tensor.float() if tensor.dtype is library.module.bfloat16 else tensor).numpy()
    elif isinstance(library, CuPy):
        array = library.module.asnumpy(array)
    return numpy.array(array)
