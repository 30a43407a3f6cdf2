name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - run: .ci/run

  slow:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - run: make test-slow
      - name: Install from a git URL
        run: |
          python -m venv "$RUNNER_TEMP/env"
          CARGO_TARGET_DIR=$PWD/retrieval_core/target "$RUNNER_TEMP/env/bin/pip" install "git+file://$PWD"
          "$RUNNER_TEMP/env/bin/everwhen" demo
      - run: scripts/check_frameworks.sh
        if: ${{ !cancelled() }}

  wheel:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-24.04, platform: linux-x86_64}
          - {os: ubuntu-24.04-arm, platform: linux-arm64}
          - {os: macos-15-intel, platform: macos-x86_64}
          - {os: macos-15, platform: macos-arm64}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
          sccache: true
      - name: Install the wheel with no compiler, and use it away from the source
        run: |
          python -m venv "$RUNNER_TEMP/env"
          "$RUNNER_TEMP/env/bin/pip" install --only-binary :all: --constraint requirements.txt dist/everwhen-*.whl
          cd "$RUNNER_TEMP"
          env/bin/everwhen demo > demo.txt
          grep -A1 Botsschule demo.txt | grep Bootsschule
      - uses: actions/upload-artifact@v5
        with:
          name: wheel-${{ matrix.platform }}
          path: dist

  client-wheel:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - run: pipx run build --outdir dist clients/python
      - uses: actions/upload-artifact@v5
        with:
          name: wheel-client
          path: dist
