name: tests

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      # openTPU's vectors are not in the repository, so the tests that read them are skipped.
      - run: scripts/test.sh
