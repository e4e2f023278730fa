# What `warpgauge tune` searches. The headers explain the fields, and docs/tuning.md the keys.
warpgauge_tuning: 1
benchmark: topk
kernels:
  - name: topk
    header: topk/policy.h
    subalgos: [keys, pairs]
    guards: {k: [1, 2048], entropy: [1.000, 0.201]}
    parameters:
      - {definition: filter_min_count, label: filter, range: [2^20, 2^22]}
      - {definition: keys_per_sample, label: kps, range: [2^11, 2^12, 2^13, 2^14]}
      - {definition: min_group_samples, label: samples, range: [32, 64, 128, 256]}
      - {definition: filter_threads, label: ftpb, range: "256:1024:256"}
      - {definition: filter_blocks_per_multiprocessor, label: fbpm, range: "1:4:1"}
      - {definition: staged_candidates, label: staged, range: [1024, 2048, 4096]}
      - {definition: select_threads, label: stpb, range: [256, 512, 1024]}
      - {definition: min_block_keys, label: bkeys, range: [2^9, 2^10, 2^11, 2^12, 2^13]}

  - name: batched_topk
    header: topk/batched_policy.h
    subalgos: [batched]
    guards: {rows: [3, 100], row_length: [5000, 100001], k: [7, 1000]}
    parameters:
      - {definition: threads, label: tpb, range: [256, 512, 1024]}
      - {definition: few_block_threads, label: few, range: [256, 512, 1024]}
      - {definition: candidates, label: room, range: "4096:12288:2048"}
      - {definition: blocks_per_multiprocessor, label: bpm, range: "1:4:1"}
      - {definition: min_part_keys, label: part, range: [2^10, 2^11, 2^12, 2^13, 2^14]}
      - {definition: min_part_multiple, label: mult, range: [2, 4, 8]}
