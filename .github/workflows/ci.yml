name: CI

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
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    services:
      qdrant:
        image: qdrant/qdrant:latest
        ports: ["6333:6333"]
        env:
          QDRANT__TELEMETRY_DISABLED: "true"
    env:
      SCRUBJAY_TEST_QDRANT_URL: http://127.0.0.1:6333
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements*.lock
      - name: Wait for Qdrant
        run: curl --fail --silent --show-error --retry 30 --retry-delay 1 --retry-all-errors "$SCRUBJAY_TEST_QDRANT_URL/readyz"
      - run: .ci/run

  embedded:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      BIN: ${{ matrix.os == 'windows-latest' && '.venv/Scripts' || '.venv/bin' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements.lock
      - run: python -m devtools.install dev
      - run: '"$BIN/scrubjay" model fetch'
      - run: '"$BIN/python" -m pytest -m "not cluster and not full"'
