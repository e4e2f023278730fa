# What `warpgauge tune` searches. The headers explain the fields, and docs/tuning.md the keys.
warpgauge_tuning: 1
benchmark: vectorized_search
kernels:
  - name: search
    header: search/policy.h
    subalgos: [lower_bound, upper_bound, binary_search]
    axes: {needles_ratio: [1, 25, 50]}
    guards: {needles_ratio: [1, 50], entropy: [1.000, 0.544]}
    parameters:
      - {definition: table_min_needles, label: table,
         range: [2^13, 2^17, 300000, 2^20], item_bytes: [1, 2]}
      - {definition: table_copy_min_needles, label: copy,
         range: [2^12, 2^14, 2^16], item_bytes: [2]}
      - {definition: table_blocks_per_multiprocessor, label: tbpm,
         range: "1:4:1", item_bytes: [1, 2]}
      - {definition: slice_levels, label: slice, range: "11:14:1", item_bytes: [4, 8]}
      - {definition: max_slices, label: slices, range: [512, 1024, 2048], item_bytes: [4, 8]}
      - {definition: slice_keys_per_thread, label: kpt, range: [16, 32, 64], item_bytes: [4, 8]}
      - {definition: max_tile_needles, label: tile, range: "8192:32768:8192", item_bytes: [4, 8]}
      - {definition: overlaps_slices, label: ovs, range: "0:1:1", item_bytes: [4, 8]}
      - {definition: overlaps_restoring, label: ovr, range: "0:1:1", item_bytes: [4, 8]}
      - {definition: index_min_needles, label: index, range: [2^17, 2^20, 2^22], item_bytes: [4, 8]}
      - {definition: team_threads_per_multiprocessor, label: team, range: [1024, 2048, 4096]}
      - {definition: min_threads, label: tmin, range: [128, 256, 512]}
      - {definition: max_threads, label: tmax, range: [512, 768, 1024]}
      - {definition: max_own_samples, label: own, range: [256, 512, 1024, 2048]}
      - {definition: shared_tree_min_needles, label: share, range: [2^17, 200000, 2^20]}
      - {definition: shared_tree_bytes, label: tree, range: [2^13, 2^14, 2^15, 2^16]}
      - {definition: prefetch_max_bytes, label: pre, range: [2^18, 2^20, 2^22, 2^23]}
