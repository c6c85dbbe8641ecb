name: Release

on:
  push:
    tags: ["v*"]

jobs:
  archives:
    strategy:
      matrix:
        # Ubuntu makes Linux's archive and Windows'.
        system: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: release/archives
        env:
          TAG: ${{ github.ref_name }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: |
            release/target/distrib/*.tar.xz
            release/target/distrib/*.zip
            release/target/distrib/*.sha256

  publish:
    needs: archives
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --repo "$GITHUB_REPOSITORY" --title "wavetank $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
