# Every subalgo, type and distribution, skewed and constant keys, and the floors. For a release, or a weekend.
warpgauge_suite: 1
seed: 1
precision: 0.5%
max_time: 0.5s
timeout: 2m
threshold: 2%
fail_on_missing: true
p0: p0.yaml
axes:
  input_type: [int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, float, double]
benchmarks:
  - name: vectorized_search
    axes:
      subalgo: [lower_bound, upper_bound, binary_search]
      entropy: [1.000, 0.544, 0.000]
  - name: merge
    axes:
      subalgo: [keys, pairs]
      entropy: [1.000, 0.201, 0.000]
      lhs_ratio: [10, 50]
  - name: sort
    axes:
      subalgo: [keys, pairs]
      entropy: [1.000, 0.544, 0.201, 0.000]
      order: [ascending, descending]
  - name: scan
    axes:
      subalgo: [exclusive_sum, inclusive_sum, exclusive_max, inclusive_max]
  - name: topk
    axes:
      subalgo: [keys, pairs]
      entropy: [1.000, 0.201, 0.000]
      order: [largest, smallest]
  - {name: sort, axes: {subalgo: [segmented, segmented_pairs]}}
  - name: sort
    axes:
      subalgo: [argsort, segmented_argsort]
      input_type: [float, bfloat16]
      nans: [bits, last]
  - name: sort
    axes:
      subalgo: [merge_keys, merge_pairs]
      input_type: [int8_t, int16_t, int32_t, int64_t, int128_t, float, double]
  - name: sort
    axes:
      subalgo: merge_keys
      input_type: [int32_t, float]
      entropy: 1.000
      distribution: [normal, zipf, sorted, reversed, timestamps, clustered, few_distinct, sawtooth, nearly_sorted, with_nans]
  - {name: sort, axes: {subalgo: [keys, pairs], input_type: [int128_t, uint128_t]}}
  - {name: sort, axes: {subalgo: [pairs, merge_pairs], input_type: int32_t, entropy: 1.000, value_type: [uint8_t, uint16_t, uint64_t, uint128_t]}}
  - {name: sort, axes: {subalgo: [keys, pairs, merge_keys, merge_pairs], input_type: [int32_t, int64_t], entropy: 1.000, offset_type: int64_t}}
  - {name: scan, axes: {subalgo: [by_key, inclusive_by_key]}}
  - {name: topk, axes: {subalgo: batched, input_type: [float, half, bfloat16], layout: [equal, ragged]}}
  - {name: vectorized_search, axes: {input_type: [int32_t, float], needle_order: sorted}}
  - name: vectorized_search
    axes:
      input_type: [int32_t, float]
      distribution: [normal, zipf, sorted, reversed, timestamps, clustered, few_distinct, sawtooth, nearly_sorted, with_nans]
  - name: merge
    axes:
      input_type: [int32_t, float]
      entropy: 1.000
      distribution: [normal, zipf, sorted, reversed, timestamps, clustered, few_distinct, sawtooth, nearly_sorted, with_nans]
  - name: sort
    axes:
      input_type: [int32_t, float]
      entropy: 1.000
      distribution: [normal, zipf, sorted, reversed, timestamps, clustered, few_distinct, sawtooth, nearly_sorted, with_nans]
  - name: scan
    axes:
      input_type: [int32_t, float]
      distribution: [normal, zipf, sorted, reversed, timestamps, clustered, few_distinct, sawtooth, nearly_sorted, with_nans]
  - name: topk
    axes:
      input_type: [int32_t, float]
      entropy: 1.000
      distribution: [normal, zipf, sorted, reversed, timestamps, clustered, few_distinct, sawtooth, nearly_sorted, with_nans]
  - {name: merge, axes: {entropy: 1.000, impl: copy}}
  - {name: sort, axes: {entropy: 1.000, impl: copy}}
  - {name: scan, axes: {impl: copy}}
  - {name: topk, axes: {k: 128, entropy: 1.000, impl: read}}
  - {name: scan, axes: {subalgo: deterministic, input_type: [float, double], offset_type: [int32_t, int64_t]}}
  - {name: scan, axes: {input_type: [int32_t, int64_t], offset_type: int64_t}}
  - {name: topk, axes: {subalgo: [keys, pairs], input_type: int32_t, entropy: 1.000, offset_type: int64_t}}
  - {name: vectorized_search, axes: {input_type: int128_t}}
  - {name: merge, axes: {subalgo: [keys, pairs], input_type: int128_t, entropy: 1.000}}
  - {name: merge, axes: {subalgo: pairs, input_type: int32_t, entropy: 1.000, value_type: [uint8_t, uint16_t, uint128_t]}}
  - {name: scan, axes: {input_type: int128_t}}
  - {name: topk, axes: {input_type: int128_t}}
  - {name: reduce, axes: {subalgo: [sum, custom], offset_type: [int32_t, int64_t]}}
  - {name: reduce, axes: {subalgo: by_key}}
  - {name: reduce, axes: {subalgo: by_key, input_type: [int32_t, int64_t], offset_type: int64_t}}
  - {name: select, axes: {subalgo: [if, flagged, unique, unique_by_key]}}
  - {name: select, axes: {subalgo: unique_by_key, input_type: int32_t, offset_type: int64_t}}
  - name: select
    axes:
      subalgo: [if, flagged]
      input_type: [int32_t, float]
      selected_ratio: 50
      distribution: [normal, zipf, sorted, reversed, timestamps, clustered, few_distinct, sawtooth, nearly_sorted, with_nans]
  - {name: transform, axes: {subalgo: [fill, copy, mul, add, triad, nstream]}}
  - {name: reduce, axes: {subalgo: [sum, custom, by_key], input_type: int128_t}}
  - {name: select, axes: {subalgo: [if, flagged, unique, unique_by_key], input_type: int128_t}}
  - {name: transform, axes: {subalgo: [copy, triad], input_type: int128_t}}
