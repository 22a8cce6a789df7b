#!/usr/bin/env bash
# Train two tiny models on 40 model-written sentence pairs, with and without noise, and give both recogniser-style text.
# They only learn the pairs by heart, but one still knows them when they are misheard.
# Usage: examples/quickstart/run.sh [OUTPUT_FOLDER]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:-work/quickstart}"
work=$(mktemp -d "${1:-work/quickstart}/run.XXXX")
cd "$work"

echo "== Clean, then as a recogniser might write it"
cut -f1 "$here/sample.tsv" > train.vi
cut -f2 "$here/sample.tsv" > train.en
pida augment train.vi -o heard.vi
paste -d '\n' train.vi heard.vi | sed -n 1,12p

echo "== Preprocess"
# The SentencePiece model lies beside the data, where the task finds it.
python - <<'PYTHON'
import sentencepiece

sentencepiece.SentencePieceTrainer.train(
    input="train.vi,train.en,heard.vi", model_prefix="spm", vocab_size=400, model_type="bpe",
    character_coverage=1.0, minloglevel=2,
)
model = sentencepiece.SentencePieceProcessor(model_file="spm.model")
for language in ("vi", "en"):
    with open(f"train.{language}", encoding="utf-8") as lines, open(f"pieces.{language}", "w", encoding="utf-8") as out:
        out.writelines(" ".join(model.encode(line.strip(), out_type=str)) + "\n" for line in lines)
# A dictionary of all the model's pieces, so that noise can write words that the corpus lacks.
with open("dict.txt", "w", encoding="utf-8") as out:
    out.writelines(f"{model.id_to_piece(index)} 1\n" for index in range(3, len(model)))
PYTHON
fairseq-preprocess -s vi -t en --trainpref pieces --srcdict dict.txt --joined-dictionary --destdir data > preprocess.log 2>&1 ||
    { cat preprocess.log; exit 1; }

echo "== Train one model on clean text, and one with noise"
train() {
    local name=$1
    shift
    OMP_NUM_THREADS=1 fairseq-train data "$@" --save-dir "$name" \
        -s vi -t en --arch transformer --encoder-layers 1 --decoder-layers 1 --encoder-embed-dim 64 \
        --encoder-ffn-embed-dim 128 --encoder-attention-heads 2 --decoder-attention-heads 2 --share-all-embeddings \
        --encoder-normalize-before --decoder-normalize-before --dropout 0 --optimizer adam --lr 0.005 --batch-size 40 \
        --lr-scheduler polynomial_decay --total-num-update 200 --max-epoch 200 --save-interval 200 \
        --disable-validation --no-epoch-checkpoints --num-workers 0 --distributed-world-size 1 --log-format simple \
        > "$name.log" 2>&1 || { tail -n 20 "$name.log"; exit 1; }
}
train clean --task translation &
train noisy --task noisy_translation --pida-k 5
wait $!
grep -E 'pida_fairseq|train \| epoch (001|200) ' noisy.log | cut -d'|' -f4- | cut -c1-160

echo "== Translate recogniser-style text, with noise that neither model has seen"
pida augment train.vi --profile wav2vec2 --seed 2 -o test.vi
translate() {
    fairseq-interactive data --task translation --path "$1/checkpoint_last.pt" -s vi -t en --input test.vi \
        --bpe sentencepiece --sentencepiece-model spm.model 2> "$1.translate.log" | grep '^D-' | cut -f3 > "$1.en"
}
translate clean &
translate noisy
wait $!
paste -d '\n' <(sed 's/^/heard:         /' test.vi) <(sed 's/^/clean-trained: /' clean.en) \
    <(sed 's/^/noise-trained: /' noisy.en) | sed -n 1,18p
pida score --reference train.en clean.en noisy.en
echo "== Done: the data, logs and checkpoints are in $work"
