# Does everything run and give right answers? A few seconds, on a GPU or on the emulator.
warpgauge_suite: 1
seed: 1
precision: 2%
max_time: 0.1s
timeout: 60s
p0: p0.yaml
axes:
  input_type: [int32_t]
  elements: [2^12, 2^16]
benchmarks:
  - {name: vectorized_search, axes: {needles_ratio: 25}}
  - {name: merge, axes: {entropy: 1.000}}
  - {name: sort, axes: {entropy: 1.000}}
  - {name: scan}
  - {name: topk, axes: {k: 128, entropy: 1.000}}
  - {name: reduce}
  - {name: select, axes: {selected_ratio: 50}}
  - {name: transform}
