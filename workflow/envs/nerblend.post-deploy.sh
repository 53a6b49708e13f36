#!/usr/bin/env bash
set -euo pipefail
python -m pip install --constraint "$NERBLEND_ROOT/constraints.txt" --editable "$NERBLEND_ROOT"
