# A tag such as v1.2.3 builds, tries and publishes a release. A run by hand does all but publish.
name: release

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
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # The tests use Debian's browsers; Ubuntu's are snaps, which cannot start a native host.
    container:
      image: node:20-bookworm
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run

  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: |
          version=v$(node -p 'require("./package.json").version')
          [ "$GITHUB_REF_NAME" = "$version" ] || { echo "package.json says $version" >&2; exit 1; }
      - run: npm run release
      - uses: actions/upload-artifact@v5
        with:
          name: release
          path: dist/release
          compression-level: 0

  smoke:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    env:
      EXE: ${{ matrix.os == 'windows-latest' && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: dist/release
      - if: runner.os != 'Windows'
        run: sh dist/release/install.sh dist/release dist/installed
      - if: runner.os == 'Windows'
        shell: powershell
        run: ./dist/release/install.ps1 dist/release dist/installed
      - run: node compile/bootstrap.js compile
      - name: Both executables set up, start a hub and uninstall
        run: |
          for tabwire in "dist/installed/tabwire$EXE" "dist/deno/tabwire$EXE"; do
            "$tabwire" setup
            "$tabwire" session list
            "$tabwire" uninstall
          done
      - name: Both executables do the main job in Chrome
        # That image has no Chrome.
        if: matrix.os != 'ubuntu-24.04-arm'
        run: |
          if [ "$RUNNER_OS" = Linux ]; then export TABWIRE_EXECUTABLE_PATH=/usr/bin/google-chrome; fi
          node compile/bootstrap.js demo "dist/installed/tabwire$EXE"
          node compile/bootstrap.js demo "dist/deno/tabwire$EXE"

  publish:
    if: github.event_name == 'push'
    needs: [test, smoke]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          at=$GITHUB_SERVER_URL/$GH_REPO/releases/download/$GITHUB_REF_NAME
          cat >notes.md <<NOTES
          Linux and macOS:

              curl -fsSL $at/install.sh | sh -s $at

          Windows, in PowerShell:

              & ([scriptblock]::Create((irm $at/install.ps1))) $at
          NOTES
          gh release create "$GITHUB_REF_NAME" release/* --verify-tag --notes-file notes.md
