name: Cite2Site check
description: Check that cited words are still there, and that no event has been dropped from the ledger.

inputs:
  path:
    description: The folder that holds .c2s.
    default: .
  base:
    description: >-
      The branch, tag or full commit ID on origin to compare with, or "none". By default, a pull request's target, or
      the commit before a push.
    default: ""
  only-changes:
    description: >-
      "true" leaves out what was already wrong at the merge base. "auto" does so in pull requests and merge queues.
    default: auto
  shard:
    description: K/N, to check one of N parts.
    default: ""
  format:
    description: github, sarif or junit.
    default: github
  output:
    description: The file for a sarif or junit report.
    default: ""
  summary:
    description: Whether the job's summary tells what the change did to the evidence, with the words of tracked files.
    default: "true"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install Cite2Site
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh"
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}

    - id: history
      name: Fetch the history
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/history.sh"
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        TARGET: ${{ github.base_ref || github.event.merge_group.base_sha }}
        BEFORE: ${{ github.event.before }}

    - name: Summarise the changes to the evidence
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/summary.sh"
      env:
        C2S: ${{ steps.install.outputs.c2s }}
        SINCE: ${{ steps.history.outputs.since }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_SUMMARY: ${{ inputs.summary }}

    - name: Check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/check.sh"
      env:
        C2S: ${{ steps.install.outputs.c2s }}
        SINCE: ${{ steps.history.outputs.since }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_ONLY_CHANGES: ${{ inputs.only-changes }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT: ${{ inputs.output }}
