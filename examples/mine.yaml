# The two example benchmarks as a nightly job: warpgauge run mine.yaml --db history.db
warpgauge_suite: 1
seed: 1
precision: 0.5%
max_time: 0.3s
fail_on_missing: true
benchmarks:
  - name: ./bench_reverse
  - name: ./bench_my_sort
    axes: {entropy: 1.000}
