# What `warpgauge tune` searches. The headers explain the fields, and docs/tuning.md the keys.
warpgauge_tuning: 1
benchmark: scan
kernels:
  - name: scan
    header: scan/policy.h
    subalgos: [exclusive_sum, inclusive_sum, exclusive_max, inclusive_max]
    parameters:
      - {definition: threads, label: tpb, range: "128:1024:64"}
      - {definition: tile_bytes, label: tile, range: "8192:114688:4096"}
      - {definition: resident_max_bytes, label: res, range: [0, 2^20, 2^22, 2^24, 25165824]}
      - {definition: resident_min_threads, label: rmin, range: [64, 128, 256, 512]}
      - {definition: resident_max_threads, label: rmax, range: "256:1024:256"}

  - name: scan_by_key
    header: scan/by_key_policy.h
    subalgos: [by_key]
    axes: {segments: ["uniform:1:64", "fixed:1024"]}
    guards: {segments: ["fixed:32", "power_law_mean:1024"]}
    parameters:
      - {definition: threads, label: tpb, range: "128:1024:128"}
      - {definition: tile_bytes, label: tile, range: "16384:114688:8192"}
      - {definition: resident_threads, label: rtpb, range: "128:1024:128"}
