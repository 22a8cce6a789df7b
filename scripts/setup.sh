# Sourced from the repository's root: make .venv with the pinned versions, install the given extras, and activate it.
extras=$1
[ -x .venv/bin/python ] || "${PYTHON:-python3}" -m venv .venv
source .venv/bin/activate
stamp=".venv/installed-$extras-$(cat pyproject.toml setup.py constraints.txt pida_fairseq/integrations/autoload.py | cksum | cut -d' ' -f1)"
if [ ! -e "$stamp" ]; then
    echo "Installing into .venv. Except on Python 3.12, fairseq compiles for about five minutes the first time."
    python -m pip install --quiet 'pip>=25.3'
    # fairseq builds against torch, so the build gets the same pin. It fails if it finds CUDA_HOME.
    grep '^torch==' constraints.txt > .venv/build-constraints.txt
    env -u CUDA_HOME python -m pip install --quiet --constraint constraints.txt \
        --build-constraint .venv/build-constraints.txt --editable ".[$extras]"
    touch "$stamp"
fi
