# What `warpgauge tune` searches. The headers explain the fields, and docs/tuning.md the keys.
warpgauge_tuning: 1
benchmark: sort
kernels:
  - name: sort
    header: sort/policy.h
    subalgos: [keys, pairs]
    axes: {subalgo: [keys, pairs], entropy: [1.000, 0.544]}
    guards: {entropy: [0.811, 0.201], value_type: [uint32_t, uint64_t]}
    parameters:
      - {definition: count_threads, label: ctpb, range: [256, 512, 1024], item_bytes: [1, 2]}
      - {definition: min_count_block_keys, label: ckeys,
         range: [2^12, 2^13, 2^14, 2^15], item_bytes: [1, 2]}
      - {definition: fill_threads, label: ftpb, range: [256, 512, 1024], item_bytes: [1, 2]}
      - {definition: fill_blocks_per_multiprocessor, label: fbpm,
         range: [1, 2, 4], item_bytes: [1, 2]}
      - {definition: min_fill_keys, label: fkeys,
         range: [2^11, 2^12, 2^13, 2^14], item_bytes: [1, 2]}
      - {definition: radix_threads, label: rtpb, range: [256, 512, 1024], item_bytes: [1, 2]}
      - {definition: min_radix_tile_keys, label: rmin, range: [512, 1024, 2048], item_bytes: [1, 2]}
      - {definition: max_radix_tile_bytes, label: rtile,
         range: "49152:114688:32768", item_bytes: [1, 2]}
      - {definition: samples_per_bucket, label: spb, range: [16, 24, 32], item_bytes: [4, 8]}
      - {definition: max_sampler_blocks, label: samplers,
         range: [16, 32, 64, 128], item_bytes: [4, 8]}
      - {definition: min_bucket_keys, label: bmin, range: [512, 1024, 2048], item_bytes: [4, 8]}
      - {definition: bucket_room, label: room, range: [4096, 6144, 8192], item_bytes: [4, 8]}
      - {definition: min_tile_keys, label: tmin, range: [512, 1024, 2048], item_bytes: [4, 8]}
      - {definition: max_tile_keys, label: tmax, range: [4096, 8192, 16384], item_bytes: [4, 8]}
      - {definition: spread_threads, label: spread, range: [256, 512, 1024], item_bytes: [4, 8]}
      - {definition: min_merge_strip, label: strip, range: "5:17:4", item_bytes: [4, 8]}

  - name: segmented_sort
    header: sort/segmented/policy.h
    subalgos: [segmented]
    axes: {segments: ["uniform:1:64", "fixed:1024", "power_law_mean:1024"]}
    guards: {segments: ["fixed:32", "uniform:1:2048", "power_law_mean:32"]}
    parameters:
      - {definition: threads, label: tpb, range: [128, 256, 512, 1024]}
      - {definition: merge_blocks_per_multiprocessor, label: mbpm, range: "2:10:2"}
      - {definition: few_max_segments, label: few, range: [128, 512, 2048]}
