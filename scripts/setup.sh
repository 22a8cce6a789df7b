# Sourced from the repository's root: make .venv with the pinned versions, install the given extras, and activate it.
extras=$1
constraints=constraints.txt
if [ "$(uname -sm)" = "Darwin x86_64" ]; then
    echo "PyPI has no torch for Intel Macs after 2.2. Run this in a Linux container, or with an arm64 Python on Apple silicon. Without torch, pip install . gives all but training and pida evaluate." >&2
    exit 1
fi
[ -x .venv/bin/python ] || "${PYTHON:-python3}" -m venv .venv
source .venv/bin/activate
if [ "$(uname -s)" = Darwin ] && [ "$(sw_vers -productVersion | cut -d. -f1)" -lt 14 ]; then
    # The last torch with a wheel for this system. pip chooses the rest, since other pins lack one too.
    constraints=.venv/constraints.txt
    echo torch==2.11.0 > "$constraints"
fi
stamp=".venv/installed-$extras-$(cat pyproject.toml setup.py "$constraints" pida_fairseq/integrations/autoload.py | cksum | cut -d' ' -f1)"
if [ ! -e "$stamp" ]; then
    echo "Installing into .venv."
    if [ "$(uname -sm)" != "Linux x86_64" ] || ! python --version | grep -q ' 3\.12\.'; then
        if ! command -v "${CXX:-c++}" > /dev/null; then
            echo "fairseq has no wheel for this system and Python, and needs a C++ compiler: install g++, or on macOS run xcode-select --install." >&2
            exit 1
        fi
        echo "fairseq has no wheel for this system and Python, so it compiles for about five minutes the first time."
    fi
    python -m pip install --quiet 'pip>=25.3'
    # fairseq builds against torch, so the build gets the same pin. It fails if it finds CUDA_HOME.
    grep '^torch==' "$constraints" > .venv/build-constraints.txt
    env -u CUDA_HOME python -m pip install --quiet --constraint "$constraints" \
        --build-constraint .venv/build-constraints.txt --editable ".[$extras]"
    touch "$stamp"
fi
