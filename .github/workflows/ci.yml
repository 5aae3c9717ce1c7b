name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - name: Fetch the real cars.csv
        run: |
          make install
          .venv/bin/residuo init "$RUNNER_TEMP/course"
          cd "$RUNNER_TEMP/course"
          "$GITHUB_WORKSPACE/.venv/bin/residuo" data cars
          echo "RESIDUO_CARS_CSV=$PWD/datasets/cars.csv" >> "$GITHUB_ENV"
      - run: .ci/run

  versions:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { end: newest, python: "3.15" }
          - { end: lowest, python: "3.11" }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/versions ${{ matrix.end }}

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: make install
      - run: .venv/bin/pytest -m slow tests/install/test_image.py
        env:
          RESIDUO_DOCKER: "1"
