name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

# Warnings are denied, and each release of Rust adds some.
env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    env:
      CARGO_TARGET_DIR: ${{ github.workspace }}/target
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95.0 --component clippy,rustfmt --target wasm32-unknown-unknown
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  # .ci/run has checked Linux and the web.
  other-systems:
    strategy:
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95.0 --component clippy
      - uses: Swatinem/rust-cache@v2
      - run: cargo clippy --locked -- -D warnings

  pages:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95.0 --target wasm32-unknown-unknown
      - uses: Swatinem/rust-cache@v2
      # Ubuntu's own wasm-opt is too old.
      - run: npm install --global binaryen@121
      - id: site
        uses: actions/configure-pages@v5
      - run: web/build
        env:
          SITE_URL: ${{ steps.site.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: web/dist
      - id: deploy
        uses: actions/deploy-pages@v4

  binaries:
    if: github.ref_type == 'tag'
    needs: [test, other-systems]
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux, binary: marchland }
          - { os: windows-latest, name: windows, binary: marchland.exe }
          - { os: macos-latest, name: macos, binary: marchland }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95.0
      - if: matrix.name == 'linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev
      - run: cargo build --release --locked --features sound
      - run: |
          mkdir marchland
          cp target/release/${{ matrix.binary }} LICENSE-* marchland
          tar -czf marchland-${{ matrix.name }}.tar.gz marchland
      - uses: actions/upload-artifact@v4
        with:
          name: marchland-${{ matrix.name }}
          path: marchland-*.tar.gz

  release:
    needs: binaries
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: marchland-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes marchland-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
