#!/usr/bin/env bash
# Test the NeMo adapter in .venv-nemo, since NeMo's pins conflict with fairseq's. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -x .venv-nemo/bin/python ] || "${PYTHON:-python3}" -m venv .venv-nemo
source .venv-nemo/bin/activate
stamp=".venv-nemo/installed-$(cat pyproject.toml setup.py scripts/environments/nemo-constraints.txt | cksum | cut -d' ' -f1)"
if [ ! -e "$stamp" ]; then
    python -m pip install --quiet 'pip>=25.3'
    # Compiling the thousands of modules that no test imports would take half the time.
    python -m pip install --quiet --no-compile --constraint scripts/environments/nemo-constraints.txt \
        --editable . 'nemo-toolkit[asr]' pytest hypothesis
    touch "$stamp"
fi
OMP_NUM_THREADS=1 python -m pytest tests/integrations/test_nemo.py "$@"
