# A Python benchmark as a nightly job: warpgauge run softmax.yaml --db history.db
warpgauge_suite: 1
precision: 1%
max_time: 0.2s
benchmarks:
  - bench_softmax.py
