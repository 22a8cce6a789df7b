#!/usr/bin/env bash
# Fine-tune mBART on Vietnamese-English text with noise, then translate and score. Run it again to resume.
#
# Usage: [NOISE=paper] finetune.sh PRETRAINED TEXT WORK [OPTIONS FOR fairseq-train...]
#   PRETRAINED  the unpacked https://dl.fbaipublicfiles.com/fairseq/models/mbart/mbart.cc25.v2.tar.gz
#               or https://dl.fbaipublicfiles.com/fairseq/models/mbart50/mbart50.pretrained.tar.gz
#   TEXT        raw text, one sentence a line: {train,valid,test}.{vi,en}, and optionally test.asr.vi,
#               a recogniser's output for test.vi
#   WORK        where the data, checkpoints and translations go
set -euo pipefail
if [ $# -lt 3 ]; then
    sed -n '2,9s/^# \{0,1\}//p' "$0" >&2
    exit 2
fi
pretrained=$1 text=$2 work=$3
shift 3

case ${NOISE:-default} in
    default) noise=(--valid-subset valid+noise,valid) ;;
    paper) noise=(--pida-profile paper --pida-table xphonebert --pida-mix concat) ;;
    *) echo "NOISE must be default or paper, not $NOISE" >&2; exit 2 ;;
esac

if [ -e "$pretrained/ML50_langs.txt" ]; then
    dictionary=$pretrained/dict.en_XX.txt
    task=(--task noisy_translation_multi_simple_epoch --lang-dict "$pretrained/ML50_langs.txt"
        --lang-pairs vi_VN-en_XX --encoder-langtok src --decoder-langtok)
else
    dictionary=$pretrained/dict.txt
    langs=ar_AR,cs_CZ,de_DE,en_XX,es_XX,et_EE,fi_FI,fr_XX,gu_IN,hi_IN,it_IT,ja_XX,kk_KZ,ko_KR,lt_LT,lv_LV,my_MM,ne_NP,nl_XX,ro_RO,ru_RU,si_LK,tr_TR,vi_VN,zh_CN
    task=(--task noisy_translation_from_pretrained_bart --langs "$langs" -s vi_VN -t en_XX)
fi
for file in "$pretrained/model.pt" "$pretrained/sentence.bpe.model" "$dictionary"; do
    [ -f "$file" ] || { echo "$file is missing; PRETRAINED must be the unpacked mBART archive" >&2; exit 1; }
done
subwords=(--bpe sentencepiece --sentencepiece-model "$pretrained/sentence.bpe.model")

echo "== Preprocess"
python "$(dirname "$0")/encode.py" "$pretrained/sentence.bpe.model" "$text" "$work/pieces"
fairseq-preprocess -s vi_VN -t en_XX --trainpref "$work/pieces/train" --validpref "$work/pieces/valid" \
    --srcdict "$dictionary" --tgtdict "$dictionary" --destdir "$work/data"
# With these, WORK holds all that pida evaluate needs, wherever it is moved.
for file in "$pretrained/sentence.bpe.model" "$pretrained/ML50_langs.txt"; do
    [ ! -e "$file" ] || cp -f "$file" "$work/data/"
done

echo "== Train"
# The paper's: 3 epochs, AdamW at 3e-5, 64 sentences an update, and the checkpoint with the best validation loss.
fairseq-train "$work/data" "${task[@]}" "${noise[@]}" "${subwords[@]}" \
    --finetune-from-model "$pretrained/model.pt" --save-dir "$work/checkpoints" --no-epoch-checkpoints \
    --arch mbart_large --encoder-normalize-before --decoder-normalize-before --layernorm-embedding \
    --criterion label_smoothed_cross_entropy --label-smoothing 0.1 --optimizer adam --lr 3e-5 --clip-norm 1 \
    --batch-size 8 --update-freq 8 --distributed-world-size 1 \
    --max-epoch 3 --patience 1 --log-format simple "$@"

for name in test test.asr; do
    [ -e "$text/$name.vi" ] || continue
    echo "== Translate and score $name.vi"
    fairseq-interactive "$work/data" "${task[@]}" "${subwords[@]}" -s vi_VN -t en_XX \
        --path "$work/checkpoints/checkpoint_best.pt" --input "$work/pieces/$name.txt" --distributed-world-size 1 \
        --beam 5 --max-len-a 2 --max-len-b 10 --buffer-size 1000 --batch-size 16 |
        grep '^D-' | cut -f3- > "$work/$name.en"
    pida score --reference "$text/test.en" "$work/$name.en"
done
