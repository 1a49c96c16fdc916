#!/usr/bin/env bash
# Run `c2s check`, and end with its exit status.
set -euo pipefail

refuse() {
  echo "::error title=c2s::$1"
  exit 2
}

case $INPUT_FORMAT in
  github) [[ -z $INPUT_OUTPUT ]] || refuse "The input output goes with the format sarif or junit." ;;
  sarif | junit) [[ -n $INPUT_OUTPUT ]] || refuse "This format needs the input output." ;;
  *) refuse "The input format must be github, sarif or junit." ;;
esac
case $INPUT_ONLY_CHANGES:$GITHUB_EVENT_NAME in
  true:* | auto:pull_request* | auto:merge_group) only_changes=true ;;
  false:* | auto:*) only_changes=false ;;
  *) refuse "The input only-changes must be true, false or auto." ;;
esac

options=("--repo=$INPUT_PATH" "--format=$INPUT_FORMAT" --brief)
if [[ -n $SINCE ]]; then options+=("--since=$SINCE"); fi
if [[ -n $SINCE && $only_changes == true ]]; then options+=("--changed-since=$SINCE"); fi
if [[ -n $INPUT_SHARD ]]; then options+=("--shard=$INPUT_SHARD"); fi

if [[ -n $INPUT_OUTPUT ]]; then
  mkdir -p -- "$(dirname -- "$INPUT_OUTPUT")"
  exec > "$INPUT_OUTPUT"
fi
exec "$C2S" check "${options[@]}"
