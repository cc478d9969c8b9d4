name: Release

# A manual run builds everything, and publishes nothing unless it is for a tag.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check-version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - name: Compare the tag with the versions of the program and the extension
        if: github.ref_type == 'tag'
        run: python3 .ci/check_version.py "$GITHUB_REF_NAME"

  build:
    needs: check-version
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: linux-x64, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, platform: darwin-x64, target: x86_64-apple-darwin }
          - { runner: macos-15, platform: darwin-arm64, target: aarch64-apple-darwin }
          - runner: windows-2025
            platform: win32-x64
            target: x86_64-pc-windows-msvc
            suffix: .exe
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: treewright${{ matrix.suffix }}
      # Without this, the binary needs the Visual C++ runtime, which Windows does not include.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          # Linux builds run in a container with glibc 2.28, which is also VS Code's minimum.
          manylinux: "2_28"
          args: --release --features pretrained --out wheels
      - name: Install and run the wheel
        run: |
          python -m pip install --no-index --find-links wheels treewright
          treewright demo
      - name: Package the wheel's binary as an archive and as an extension
        run: |
          mkdir dist
          cp wheels/*.whl dist
          unzip -j wheels/*.whl "*.data/scripts/$PROGRAM" -d binary
          tar -czf "dist/treewright-$PLATFORM.tar.gz" LICENSE -C binary "$PROGRAM"
          npm --prefix vscode-extension ci
          npm --prefix vscode-extension run package -- --server "binary/$PROGRAM"
          mv vscode-extension/treewright.vsix "dist/treewright-$PLATFORM.vsix"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: dist

  sdist:
    needs: check-version
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v6
        with:
          name: sdist
          path: dist

  draft-release:
    if: github.ref_type == 'tag'
    needs: [build, sdist]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

  # This job needs a trusted publisher on PyPI for this workflow and the environment `pypi`.
  publish-to-pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: draft-release
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: artifacts
          merge-multiple: true
      - run: mkdir dist && mv artifacts/*.whl artifacts/treewright-[0-9]*.tar.gz dist
      - uses: pypa/gh-action-pypi-publish@release/v1
