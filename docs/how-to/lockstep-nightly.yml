# Copy this to .github/workflows/ in your RTL repository, and edit the three lines under `env`.
name: lockstep nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night builds on the one before.
concurrency: lockstep-nightly

env:
  LOCKSTEP_SOURCE: lockstep # Where your repository has lockstep, such as a submodule.
  DESIGN: --dut npu --rtl rtl/files.f # Or --plan FILE.
  TIME: 1h

jobs:
  night:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 180 # TIME, and room for builds and shrinking.
    defaults:
      run:
        shell: bash
    steps:
      - name: Install what checkouts and caches need
        run: apt-get update -qq && apt-get install -y -qq git ca-certificates zstd
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build lockstep
        run: |
          git config --global --add safe.directory "$PWD"
          "$LOCKSTEP_SOURCE/scripts/setup.sh"
          make -C "$LOCKSTEP_SOURCE" -j"$(nproc)" install
      - name: Fetch last night's results and built designs
        uses: actions/cache/restore@v4
        with:
          path: .lockstep
          key: lockstep-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: lockstep-
      - name: Run the night
        run: |
          export LOCKSTEP_CACHE=$PWD/.lockstep/cache
          read -ra design <<<"$DESIGN"
          status=0
          lockstep nightly "${design[@]}" --time "$TIME" --baseline .lockstep/baseline -o night |
            tee summary.txt || status=$?
          sed 's/^/    /' summary.txt >>"$GITHUB_STEP_SUMMARY"
          # A night that could not check everything would make tomorrow forget the known buckets.
          if [ "$status" -le 1 ]; then
            rm -rf .lockstep/baseline && mkdir -p .lockstep && cp -r night .lockstep/baseline
          fi
          exit "$status"
      - name: Keep them for tomorrow
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: .lockstep
          key: lockstep-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Publish the page, the JUnit file and the traces
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: night
          path: night
          overwrite: true
