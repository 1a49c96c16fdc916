#!/usr/bin/env bash
# Install the Cite2Site that this action came with, apart from the job's own packages.
set -euo pipefail

source=$(cd "$GITHUB_ACTION_PATH/../../.." && pwd)
venv="$RUNNER_TEMP/cite2site"
bin="$venv/bin"
if [[ ${RUNNER_OS:-} == Windows ]]; then bin="$venv/Scripts"; fi

# Python would import a venv.py or pip.py from the checkout.
cd "$RUNNER_TEMP"
"$PYTHON" -m venv "$venv"
"$bin/python" -m pip install --quiet --disable-pip-version-check --constraint "$source/constraints.txt" "$source"
echo "c2s=$bin/c2s" >> "$GITHUB_OUTPUT"
