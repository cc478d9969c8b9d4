#!/usr/bin/env bash
# Runs `treewright check` with the words of INPUT_OPTIONS on the lines of INPUT_PATHS.
set -euo pipefail -o noglob

# shellcheck disable=SC2206 # The options are split into words on purpose.
arguments=(check --format github ${INPUT_OPTIONS//$'\r'/} --)
while read -r path; do
    if [[ -n $path ]]; then
        arguments+=("$path")
    fi
done <<<"${INPUT_PATHS//$'\r'/}"
exec treewright "${arguments[@]}"
