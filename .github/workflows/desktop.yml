name: Desktop app

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # macos-latest is Apple silicon.
        os: [ubuntu-latest, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          cache: npm
      - run: npm ci
      - name: Build the installers
        run: npm run dist
        env:
          # The signature is ad hoc, so a pull request's build can have it too.
          CSC_FOR_PULL_REQUEST: "true"
      - name: Test the packed app
        run: ${{ runner.os == 'Linux' && 'xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24"' || '' }} npx playwright test --project=desktop electron.spec.ts
        env:
          # A missing app fails the test instead of skipping it.
          SLUICE_REQUIRE_ELECTRON: "1"
      - uses: actions/upload-artifact@v4
        with:
          name: sluice-${{ runner.os }}-${{ runner.arch }}
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.exe
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}-${{ runner.arch }}
          path: test-results
