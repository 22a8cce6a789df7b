#!/usr/bin/env bash
# Install as a user would, in a new venv outside the checkout: from a wheel, then from a git URL. Tests the last commit.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
git clone --quiet "$repository" clone
"${PYTHON:-python3}" -m venv venv
source venv/bin/activate
pip install --quiet 'pip>=25.3'
grep '^torch==' clone/constraints.txt > build-constraints.txt
install() {
    env -u CUDA_HOME pip install --quiet --no-compile --constraint clone/constraints.txt \
        --build-constraint build-constraints.txt "$@"
}

echo "== The base install runs the text commands without torch"
pip wheel --quiet --no-deps --wheel-dir dist ./clone
wheel=$(echo dist/*.whl)
install "$wheel"
if python -c 'import torch' 2> /dev/null; then echo "the base install brought torch" >&2; exit 1; fi
cut -f1 clone/examples/quickstart/sample.tsv > clean.vi
pida augment clean.vi -o noisy.vi
pida neighbours sau > /dev/null
cut -f2 clone/examples/quickstart/sample.tsv | pida augment --language en > /dev/null
pida analyze --reference clean.vi --hypothesis noisy.vi > /dev/null
pida fit --reference clean.vi --hypothesis noisy.vi -o profile.json
pida score --reference clean.vi noisy.vi > /dev/null

echo "== The wheel trains"
install "$wheel[fairseq]"
clone/examples/quickstart/run.sh from-wheel | grep pida_rate

echo "== Uninstalling leaves nothing"
pip uninstall --quiet --yes pida-fairseq
if find venv -iname '*pida[_-]fairseq*' -o -name pida | grep .; then exit 1; fi

echo "== A git URL trains"
install "pida-fairseq[fairseq] @ git+file://$scratch/clone"
clone/examples/quickstart/run.sh from-git | grep pida_rate
