#!/usr/bin/env bash
# Adds treewright to the PATH of later steps, unless it is there already. If ACTION_REF is a version
# tag, the binary comes from that release of ACTION_REPOSITORY. Any other revision is compiled.
set -euo pipefail

if command -v treewright >/dev/null; then
    exit
fi

install_directory=$RUNNER_TEMP/treewright
mkdir -p "$install_directory/bin"
if [[ $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
    platform=$(tr '[:upper:]' '[:lower:]' <<<"$RUNNER_OS-$RUNNER_ARCH" |
        sed 's/^macos/darwin/; s/^windows/win32/')
    release_url=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF
    cd "$install_directory/bin"
    curl --fail --silent --show-error --location --retry 3 --output archive.tar.gz \
        "$release_url/treewright-$platform.tar.gz"
    tar -xzf archive.tar.gz
else
    cd "$GITHUB_ACTION_PATH"
    cargo install --locked --path . --root "$install_directory"
fi
echo "$install_directory/bin" >>"$GITHUB_PATH"
