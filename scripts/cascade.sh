#!/usr/bin/env bash
# The paper's evaluation: translators behind two recognisers, on the FLEURS test set. Copy it and change what you need.
#
#   scripts/cascade.sh WORK_FOLDER clean=clean/checkpoint_best.pt noisy=noisy/checkpoint_best.pt
#
# The first translator is the baseline. Run it again to resume, or to add a translator.
set -euo pipefail

if (($# < 2)); then
  echo "usage: $0 WORK_FOLDER [NAME=]TRANSLATOR..." >&2
  exit 2
fi
work=$1
shift
# The second recogniser is licensed for non-commercial use only (CC BY-NC).
read -ra recognisers <<<"${RECOGNISERS:-phowhisper=vinai/PhoWhisper-large wav2vec2=nguyenvulebinh/wav2vec2-base-vietnamese-250h}"

for file in data/en_us/test.tsv data/vi_vn/test.tsv data/vi_vn/audio/test.tar.gz; do
  [[ -f $work/fleurs/$file ]] || hf download google/fleurs "$file" --repo-type dataset --local-dir "$work/fleurs"
done

pida evaluate "$work/fleurs" --split test -o "$work/results" "${recognisers[@]/#/--recogniser=}" "${@/#/--translator=}"
