#!/usr/bin/env bash
# Run the fairseq tests on official fairseq 0.12.2 and Python 3.10, in .venv-official. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../.."
env=$PWD/.venv-official
stamp="$env/installed-$(cat "scripts/environments/$(basename "$0")" pyproject.toml setup.py pida_fairseq/integrations/autoload.py | cksum | cut -d' ' -f1)"

if [ ! -x "$env/bin/python" ]; then
    # conda-forge has Python 3.10 and a small CPU build of torch; PyPI's torch is several GB.
    if conda=$(command -v micromamba || command -v mamba || command -v conda); then
        "$conda" create --quiet --yes --prefix "$env" --override-channels --channel conda-forge \
            python=3.10 pip pytorch-cpu=2.10.0
    elif python3.10 --version > /dev/null 2>&1; then
        python3.10 -m venv "$env"
    else
        echo "Official fairseq needs Python 3.10: put micromamba, conda or python3.10 on the PATH." >&2
        exit 1
    fi
fi
export PATH="$env/bin:$PATH"
if [ ! -e "$stamp" ]; then
    # Later pips refuse the metadata of the omegaconf that fairseq pins.
    python -m pip install --quiet pip==24.0
    # Without its dependencies, since torchaudio is not needed for text and may not match this torch.
    env -u CUDA_HOME python -m pip install --quiet --no-deps fairseq==0.12.2
    python -m pip install --quiet --no-warn-conflicts --editable . torch==2.10.0 hydra-core==1.0.7 omegaconf==2.0.6 \
        bitarray cffi cython regex sentencepiece subword-nmt matplotlib huggingface_hub hypothesis pytest pytest-xdist
    touch "$stamp"
fi
OMP_NUM_THREADS=1 python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile "$@" tests/tasks
