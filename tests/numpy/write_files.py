"""Writes the .npy files beside it, which hold the reader and --dump against NumPy.

The files are committed, so the tests need no Python. This script needs numpy and ml_dtypes.
"""
import bisect
import itertools
import os

import ml_dtypes
import numpy as np

os.chdir(os.path.dirname(os.path.abspath(__file__)))
random = np.random.default_rng(1)

for name in "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64".split():
    keys = random.integers(-100, 100, 24).astype(name)
    np.save(name, keys)
    np.save(name + "_sorted", np.sort(keys))

keys = np.load("int32.npy")
for major in 2, 3:
    with open(f"version_{major}.npy", "wb") as file:
        np.lib.format.write_array(file, keys, version=(major, 0))
np.save("found", np.searchsorted(np.sort(keys), keys).astype(np.uint32))
np.save("merged", np.sort(np.concatenate([keys, keys])))
np.save("positions", np.arange(24))
np.save("order", np.argsort(keys, kind="stable").astype(np.uint64))

offsets = np.array([0, 0, 5, 6, 6, 24])
parts = np.split(keys, offsets[1:-1])
np.save("offsets", offsets)
np.save("segments_sorted", np.concatenate([np.sort(part) for part in parts]))
np.save("run_keys", np.repeat(np.arange(5, dtype=np.int16), np.diff(offsets)))
np.save("run_sums", np.concatenate([np.cumsum(part, dtype=np.int32) - part for part in parts]))

logits = random.standard_normal((3, 8)).astype(np.float32)
np.save("batch", logits)
np.save("batch_by_column", np.asfortranarray(logits))
np.save("batch_sorted", np.sort(logits).ravel())
np.save("batch_half", logits.astype(np.float16))
np.save("batch_bfloat16", logits.astype(ml_dtypes.bfloat16))
np.save("batch_best", logits.argmax(axis=1, keepdims=True).astype(np.uint32))

np.save("bad_big_endian", keys.astype(">i4"))
np.save("bad_complex", keys[:2].astype(np.complex64))
np.save("bad_object", np.array([None]))
np.save("bad_structured", np.zeros(2, dtype=[("key", "i4"), ("value", "f4")]))
np.save("bad_cube", keys.reshape(2, 3, 4))
np.save("bad_nan", np.array([1, 2, np.nan]))
np.save("bad_offsets_descend", np.array([0, 9, 5, 24]))
np.save("bad_offsets_short", np.array([0, 5, 23]))
np.save("empty", np.zeros(0, dtype=np.int32))

np.save("total", keys.sum(dtype=np.int32, keepdims=True))
np.save("largest", keys.max(keepdims=True))
np.save("run_totals", np.array([part.sum() for part in parts if part.size], dtype=np.int32))
run_keys = np.load("run_keys.npy")
heads = np.flatnonzero(np.diff(run_keys, prepend=-1))
np.save("run_heads", run_keys[heads])
np.save("head_positions", heads.astype(np.uint64))
np.save("run_count", np.array([heads.size], dtype=np.uint64))
np.save("mask", keys > 0)
np.save("positive", keys[keys > 0])
np.save("lowest_quarter", keys[keys < np.sort(keys)[keys.size // 4]])
np.save("repeats", np.array([1, 1, 2, 1, np.nan, np.nan, -0.0, 0.0]))
repeats = np.load("repeats.npy")
np.save("repeats_unique", repeats[np.append(True, repeats[1:] != repeats[:-1])])

a = np.load("float32.npy")
b = np.sort(a)
np.save("exclusive_sums", np.cumsum(a) - a)
np.save("filled", np.full_like(a, 3))
np.save("mul", 3 * a)
np.save("add", a + b)
np.save("triad", a + 3 * b)
np.save("nstream", a + b + 3 * a)


def save_128(name: str, numbers: list[int], high: str = "<i8") -> None:
    """Python's integers are the reference. They wrap here, as 128-bit sums do."""
    halves = np.array([(n % 2**64, (n >> 64) % 2**64) for n in numbers], dtype="<u8")
    np.save(name, halves.view([("low", "<u8"), ("high", high)]).ravel())


# The extremes, and keys that differ in one half alone or whose sums carry.
wide = [2**127 - 1, -(2**127), -1, 0, 1, 2**63, 2**64 - 1, 2**64, 2**64 + 1, -(2**64), -1, 2**65]
wide += [(high << 64) + low for high in (-5, 7, 2**62) for low in (3, 2**63 + 3, 2**64 - 2, 4)]
wide = [wide[i] for i in random.permutation(len(wide))]
ascending = sorted(wide)
save_128("int128", wide)
save_128("int128_sorted", ascending)
save_128("uint128", wide, "<u8")
save_128("uint128_sorted", sorted(n % 2**128 for n in wide), "<u8")
np.save("uint128_raw", np.load("uint128.npy").view("V16"))
np.save("int128_batch", np.load("int128.npy").reshape(3, 8))
np.save("int128_found", np.array([bisect.bisect(ascending, n) for n in wide], dtype=np.uint32))
save_128("int128_merged", sorted(2 * wide))
save_128("int128_sums", list(itertools.accumulate(wide)))
save_128("int128_maxima", list(itertools.accumulate(wide, max)))
save_128("int128_best", ascending[:-6:-1])
save_128("uint128_best", sorted(n % 2**128 for n in wide)[:-6:-1], "<u8")
best_of_rows = [[max(range(8), key=wide[first:].__getitem__)] for first in (0, 8, 16)]
np.save("int128_batch_best", np.array(best_of_rows, dtype=np.uint32))
save_128("int128_run_keys", [int(key // 2) << 64 | int(key % 2) for key in run_keys])
run_starts = offsets[run_keys]
save_128("int128_run_sums", [sum(wide[start:i]) for i, start in enumerate(run_starts)])
save_128("bad_int128_order", [2**100 + 1, 2**100])
np.save("bad_halves", np.zeros(2, dtype=[("high", "<i8"), ("low", "<u8")]))

save_128("int128_total", [sum(wide)])
save_128("int128_largest", [max(wide)])
run_ends = [*heads[1:], len(wide)]
save_128("int128_run_totals", [sum(wide[head:end]) for head, end in zip(heads, run_ends)])
save_128("int128_lowest_quarter", [n for n in wide if n < ascending[len(wide) // 4]])
save_128("int128_flagged", list(itertools.compress(wide, np.load("mask.npy"))))
save_128("int128_unique", sorted(set(wide)))
save_128("uint128_of_heads", [wide[head] for head in heads], "<u8")
save_128("int128_triad", [x + 3 * y for x, y in zip(wide, ascending)])
