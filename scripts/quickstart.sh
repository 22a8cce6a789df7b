#!/usr/bin/env bash
# Install into .venv, then run the quickstart.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh fairseq
examples/quickstart/run.sh "$@"
