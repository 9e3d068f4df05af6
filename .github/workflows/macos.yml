name: macOS

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  metal:
    # Its GPU is paravirtual, and it has no OpenCL. The tests skip by name what that GPU lacks.
    runs-on: macos-15
    timeout-minutes: 120
    env:
      MTL_DEBUG_LAYER: "1"
      MTL_SHADER_VALIDATION: "1"
      RINGMILL_TEST_REQUIRED: metal,cpu
    steps:
      - uses: actions/checkout@v4
      - run: scripts/run commit README.md
      - run: scripts/run selftest --device metal
      - run: scripts/test
      - if: always()
        shell: bash
        run: scripts/run report | tee -a "$GITHUB_STEP_SUMMARY"
