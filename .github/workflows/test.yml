name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: rustup update --no-self-update stable && rustup default stable
      - run: cargo test --locked --workspace --no-fail-fast
      - run: cargo test --locked -p treewright-pretrained --features enabled
        if: ${{ !cancelled() }}
      - name: Give the action the binary that was tested
        run: cargo install --locked --debug --path .
      - uses: ./
        with:
          paths: corpora/cdp
