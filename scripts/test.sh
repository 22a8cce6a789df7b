#!/usr/bin/env bash
# Install into .venv, then run the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh dev
# The cascade tests speak their own audio and German is pronounced, so both are skipped without espeak-ng.
if ! command -v espeak-ng > /dev/null && [ "$(id -u)" = 0 ] && command -v apt-get > /dev/null; then
    apt-get update -qq
    apt-get install -qq -y espeak-ng
fi
OMP_NUM_THREADS=1 python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile "$@"
