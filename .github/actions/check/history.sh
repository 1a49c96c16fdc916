#!/usr/bin/env bash
# Find the commit whose events must all still be here, and fetch what a shallow checkout lacks.
set -euo pipefail

refuse() {
  echo "::error title=c2s::$1"
  exit 2
}

base=${INPUT_BASE:-${TARGET:-$BEFORE}}
# The first push of a branch has zeros for the commit before it.
if [[ $base == none || $base =~ ^0*$ ]]; then
  echo "There is no earlier commit to compare with."
  exit 0
fi
git check-ref-format "refs/heads/$base" || refuse "The input base is not a branch, a tag or a commit ID."
cd -- "$INPUT_PATH" 2> /dev/null || refuse "The input path is not a folder."

# All of the history: in part of it, Git may take an older commit for the merge base.
deepen=()
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then deepen=(--unshallow); fi
local_name="refs/remotes/origin/$base"
if [[ $base =~ ^[0-9a-f]{40,64}$ ]]; then local_name=$base; fi

if [[ -n ${deepen[*]:-} ]] || ! commit=$(git rev-parse --quiet --verify "$local_name^{commit}"); then
  # With the plus sign, a name cannot be taken for an option.
  git fetch --quiet --no-tags --no-recurse-submodules ${deepen[@]+"${deepen[@]}"} origin "+$base" ||
    refuse "Cannot fetch the base from origin. Check the input base, or check out with fetch-depth: 0."
  commit=$(git rev-parse --verify "FETCH_HEAD^{commit}")
fi

# A branch need not have what its target has gained since they parted. A forced push must keep what it replaced.
if [[ -n $INPUT_BASE$TARGET ]]; then
  commit=$(git merge-base "$commit" HEAD) || refuse "The base and this commit have no history in common."
fi
echo "since=$commit" >> "$GITHUB_OUTPUT"
