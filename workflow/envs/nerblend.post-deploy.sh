#!/usr/bin/env bash
# Make the nerblend that started the workflow usable here, with its pinned dependencies.
set -euo pipefail
install() { python -m pip install --constraint "$NERBLEND_ROOT/constraints.txt" "$@"; }

if [ -f "$NERBLEND_ROOT/pyproject.toml" ]; then
    install --editable "$NERBLEND_ROOT"
    exit
fi

# An installed package has no source to build from, so link to it.
package=$(dirname "$NERBLEND_ROOT")
site=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
program=$(python -c 'import sysconfig; print(sysconfig.get_path("scripts"))')/nerblend
ln -s "$package" "$site/nerblend"
cp -r "$package"-*.dist-info "$site"
printf '#!/bin/sh\nexec "$(dirname "$0")/python" -P -m nerblend "$@"\n' > "$program"
chmod +x "$program"
python -c 'from importlib.metadata import requires; print(*requires("nerblend"), sep="\n")' |
    install --requirement /dev/stdin
