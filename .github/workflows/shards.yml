# The action at work, with one check spread over three machines.
name: Sharded check

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      # One shard's failure must not hide another's findings.
      fail-fast: false
      matrix:
        shard: [1/3, 2/3, 3/3]
    steps:
      - uses: actions/checkout@v5

      # This repository commits no ledger. A project that does needs no such step.
      - name: Cite the title of each page of the manual
        run: |
          python3 -m venv "$RUNNER_TEMP/sample"
          "$RUNNER_TEMP/sample/bin/pip" install --quiet --constraint constraints.txt .
          cd docs
          "$RUNNER_TEMP/sample/bin/c2s" init
          { echo artifact,lines; printf '%s,1\n' ./*.md; } | "$RUNNER_TEMP/sample/bin/c2s" cite-batch --request -
          git add .c2s

      - uses: ./.github/actions/check
        with:
          path: docs
          shard: ${{ matrix.shard }}
