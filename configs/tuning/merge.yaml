# What `warpgauge tune` searches. The headers explain the fields, and docs/tuning.md the keys.
warpgauge_tuning: 1
benchmark: merge
kernels:
  - name: merge
    header: merge/policy.h
    subalgos: [keys, pairs]
    axes: {subalgo: [keys, pairs], entropy: 1.000}
    guards: {entropy: 0.201, value_type: [uint32_t, uint64_t]}
    parameters:
      - {definition: min_threads, label: tpb, range: [128, 256, 512]}
      - {definition: thread_bytes, label: bpt, range: [32, 64, 128, 256]}
      - {definition: max_tile_items, label: items, range: [2^11, 2^12, 2^13, 2^14, 2^15]}
      - {definition: max_tile_bytes, label: tile, range: [2^13, 2^14, 2^15, 2^16]}
      - {definition: tiles_per_multiprocessor, label: tpm, range: [1, 2, 3, 4, 6, 8]}
      - {definition: one_launch_max_tiles, label: one, range: [150, 300, 600, 1200, 2400]}
      - {definition: split_threads, label: split, range: [2^13, 2^14, 2^15, 2^16, 2^17]}
