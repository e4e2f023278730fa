"""Writes the .npy files beside it, which hold the reader and --dump against NumPy.

The files are committed, so the tests need no Python. This script needs numpy and ml_dtypes.
"""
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
