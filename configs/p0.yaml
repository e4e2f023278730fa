# The priority rows: every algorithm at every default size, on the two commonest types.
warpgauge_suite: 1
seed: 1
precision: 0.5%
max_time: 0.3s
timeout: 60s
threshold: 2%
p0: p0.yaml
axes:
  input_type: [int32_t, int64_t]
benchmarks:
  - {name: vectorized_search, axes: {needles_ratio: [1, 25]}}
  - {name: merge, axes: {entropy: 1.000}}
  - {name: sort, axes: {entropy: 1.000}}
  - {name: scan}
  - {name: topk, axes: {entropy: 1.000}}
  # The rest of CCCL's priority list.
  - {name: sort, axes: {subalgo: [pairs, merge_keys, merge_pairs], entropy: 1.000}}
  - {name: scan, axes: {subalgo: deterministic, input_type: [float, double]}}
  - {name: reduce, axes: {subalgo: [sum, custom, by_key]}}
  - {name: select, axes: {subalgo: [if, flagged, unique, unique_by_key]}}
  - {name: transform, axes: {subalgo: [fill, copy, mul, add, triad, nstream]}}
