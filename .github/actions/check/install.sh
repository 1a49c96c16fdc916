#!/usr/bin/env bash
# Install the Cite2Site that this action came with, apart from the job's own packages.
set -euo pipefail

source=$(cd "$GITHUB_ACTION_PATH/../../.." && pwd)
venv="$RUNNER_TEMP/cite2site"
bin="$venv/bin"
if [[ ${RUNNER_OS:-} == Windows ]]; then bin="$venv/Scripts"; fi

# The job's environment is left as it was, so in a container this Python would not find its own library.
library=$(dirname -- "$(dirname -- "$PYTHON")")/lib
if [[ ${RUNNER_OS:-} == Linux ]]; then export LD_LIBRARY_PATH="$library${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"; fi

# Python would import a venv.py or pip.py from the checkout.
cd "$RUNNER_TEMP"
"$PYTHON" -m venv "$venv"
"$bin/python" -m pip install --quiet --disable-pip-version-check --constraint "$source/constraints.txt" "$source"
printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "${LD_LIBRARY_PATH:-}" "$bin/c2s" > "$venv/c2s"
chmod +x "$venv/c2s"
echo "c2s=$venv/c2s" >> "$GITHUB_OUTPUT"
