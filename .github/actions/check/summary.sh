#!/usr/bin/env bash
# Put what the change did to the evidence in the job's summary. It never decides whether the job passes.
set -euo pipefail

case $INPUT_SUMMARY in
  true | false) ;;
  *)
    echo "::error title=c2s::The input summary must be true or false."
    exit 2
    ;;
esac
# Every shard would say the same.
if [[ $INPUT_SUMMARY == false || -z $SINCE || ! $INPUT_SHARD =~ ^\ *(0*1\ */.*)?$ ]]; then exit 0; fi

"$C2S" diff "--repo=$INPUT_PATH" --format=markdown -- "$SINCE" >> "$GITHUB_STEP_SUMMARY" ||
  echo "::warning title=c2s::The summary could not be written."
