# Every default case and all of p0, native and vendor. The report draws a floor beside them: a copy or a
# read of the same bytes. One floor serves all cases of a type and size, so the filters drop the others.
warpgauge_suite: 1
seed: 1
precision: 0.5%
max_time: 0.3s
timeout: 60s
threshold: 2%
fail_on_missing: true
p0: p0.yaml
benchmarks:
  - name: vectorized_search
  - name: merge
    axes: {impl: [native, vendor, copy]}
    benchmark_filter: '-0\.201.*copy'
  - name: sort
  - name: scan
    axes: {impl: [native, vendor, copy]}
  - name: topk
    axes: {impl: [native, vendor, read]}
    benchmark_filter: '-(0\.201|32768|1024).*read'
  - name: reduce
  - name: select
  - name: transform
  # The other subalgos of p0.
  - {name: sort, axes: {subalgo: [pairs, merge_keys, merge_pairs], input_type: [int32_t, int64_t], entropy: 1.000}}
  - {name: scan, axes: {subalgo: deterministic}}
  - {name: reduce, axes: {subalgo: [custom, by_key], input_type: [int32_t, int64_t]}}
  - {name: select, axes: {subalgo: [flagged, unique, unique_by_key], input_type: [int32_t, int64_t]}}
  - {name: transform, axes: {subalgo: [fill, copy, mul, add, nstream], input_type: [int32_t, int64_t]}}
