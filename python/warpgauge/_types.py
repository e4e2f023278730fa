"""Element types, under their names in NumPy, PyTorch and CuPy."""

from __future__ import annotations

from typing import NamedTuple

import numpy


class Type(NamedTuple):
    name: str
    c_name: str  # as an axis spells it
    code: int  # its wg_type
    size: int
    dlpack_code: int


TYPES = {
    each.name: each
    for each in (
        Type("int8", "int8_t", 1, 1, 0),
        Type("int16", "int16_t", 2, 2, 0),
        Type("int32", "int32_t", 3, 4, 0),
        Type("int64", "int64_t", 4, 8, 0),
        Type("uint8", "uint8_t", 5, 1, 1),
        Type("uint16", "uint16_t", 6, 2, 1),
        Type("uint32", "uint32_t", 7, 4, 1),
        Type("uint64", "uint64_t", 8, 8, 1),
        Type("float32", "float", 9, 4, 2),
        Type("float64", "double", 10, 8, 2),
        Type("float16", "half", 11, 2, 2),
        Type("bfloat16", "bfloat16", 12, 2, 4),
        Type("bool", "uint8_t", 5, 1, 6),
    )
}
BOOL, INT32, INT64 = TYPES["bool"], TYPES["int32"], TYPES["int64"]
UINT8, UINT64 = TYPES["uint8"], TYPES["uint64"]
HALVES = (TYPES["float16"], TYPES["bfloat16"])
BY_DLPACK = {(each.dlpack_code, 8 * each.size, 1): each for each in TYPES.values()}
BY_CODE = {each.code: each for each in TYPES.values() if each is not BOOL}
_BY_WORD = {**{each.c_name: each for each in BY_CODE.values()}, **TYPES}


def type_named(dtype: object) -> Type:
    """The type of a name such as "float32" or "int32_t", or of any library's dtype."""
    name = numpy.dtype(dtype).name if isinstance(dtype, type) else str(dtype).rpartition(".")[2]
    if name not in _BY_WORD:
        raise TypeError(f"the dtype {dtype} is none of {', '.join(TYPES)}")
    return _BY_WORD[name]
