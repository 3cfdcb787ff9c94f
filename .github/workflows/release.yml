name: Release

# Started by hand, it makes the downloads and attaches them to nothing.
on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux-and-windows:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # For the fresh root in which the Linux download is tried.
      options: --privileged
    steps:
      - uses: actions/checkout@v5
      - run: scripts/release
      - run: scripts/test-install download
      - run: scripts/test-wine download
      - uses: actions/upload-artifact@v5
        with:
          name: linux-and-windows
          path: target/dist/

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v5
      - run: scripts/release-macos
      - uses: actions/upload-artifact@v5
        with:
          name: macos
          path: target/dist/

  # Each system's download is attached whether or not the other's could be made.
  attach:
    if: ${{ !cancelled() && github.event_name == 'release' }}
    needs: [linux-and-windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - run: gh release upload "$TAG" dist/* --clobber
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
