# Copy to .github/workflows/. It needs a self-hosted runner with a GPU. The history stays in that
# runner's home folder, since a checkout is wiped and a cache expires.
name: nightly
on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
concurrency: nightly
permissions:
  contents: read
jobs:
  benchmarks:
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: make
      - name: Measure and judge
        run: ./warpgauge run configs/nightly.yaml --db "$HOME/warpgauge/history.db" --report report.html --format=markdown >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.html
