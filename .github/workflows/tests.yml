name: Tests

on:
  push:
    branches: [main]
  pull_request:

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: python -m pip install --editable ".[dev]"
      - name: Install the graph extra where it can be
        run: python -m pip install --editable ".[graph]"
        continue-on-error: true
      - run: python scripts/install_models.py en_core_web_lg en_core_web_md en_core_web_sm
      - run: python -m pytest --numprocesses 2 --dist worksteal
