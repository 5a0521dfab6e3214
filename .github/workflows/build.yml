# Tests on all three systems, and builds a download for each. docs/install.md says what each download needs.
name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
      - run: ./run deb
      - uses: actions/upload-artifact@v4
        with:
          name: tablesight-ubuntu-24.04
          path: target/release/tablesight_*.deb

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: ./run test
      - run: ./run --version
      # An artifact's own zip would lose the program's permission to run.
      - run: tar -czf tablesight-macos.tar.gz README.md LICENSE docs -C target/release tablesight
      - uses: actions/upload-artifact@v4
        with:
          name: tablesight-macos
          path: tablesight-macos.tar.gz

  windows:
    runs-on: windows-2025
    env:
      OPENCV_INCLUDE_PATHS: C:\tools\opencv\build\include
      OPENCV_LINK_PATHS: C:\tools\opencv\build\x64\vc16\lib
      OPENCV_LINK_LIBS: opencv_world4110
      VCPKG_ROOT: C:\vcpkg
      APRILTAG_SYS_WINDOWS_PTHREAD_INCLUDE_DIR: C:\vcpkg\installed\x64-windows-static\include
      APRILTAG_SYS_WINDOWS_PTHREAD_STATIC_LIB: C:\vcpkg\installed\x64-windows-static\lib\pthreadVC3.lib
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: choco install opencv --version 4.11.0 --no-progress
      - run: choco install ffmpeg poppler --no-progress
      - run: >-
          vcpkg install pthreads:x64-windows-static
          "ffmpeg[gpl,x264,vpx]:x64-windows-static-md" "libheif[aom]:x64-windows-static-md"
      - run: Add-Content $env:GITHUB_PATH C:\tools\opencv\build\x64\vc16\bin
      - run: cargo test --locked
      - run: cargo build --release --locked
      - run: |
          New-Item download -ItemType Directory
          Copy-Item target\release\tablesight.exe, C:\tools\opencv\build\x64\vc16\bin\opencv_world4110.dll download
          Copy-Item README.md, LICENSE, docs download -Recurse
      - uses: actions/upload-artifact@v4
        with:
          name: tablesight-windows
          path: download
