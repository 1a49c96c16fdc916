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

      - uses: ./.github/actions/check
        with:
          shard: ${{ matrix.shard }}
