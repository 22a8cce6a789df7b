"""Tiny models of the real classes, and synthetic speech. The sample sentences are model-written."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

PAIRS = [
    ("Hôm nay trời rất đẹp.", "The weather is very nice today."),
    ("Tôi không uống rượu, bác sĩ ạ.", "I don't drink alcohol, doctor."),
    ("Mỗi ngày uống 2 viên thuốc.", "Take 2 tablets every day."),
    ("Cảm ơn các bạn rất nhiều.", "Thank you all very much."),
]


def speak(text, path):
    """Write a 22,050 Hz WAV of `text` in espeak-ng's Vietnamese voice."""
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    subprocess.run(["espeak-ng", "-v", "vi", "-s", "140", "-w", str(path), "--stdin"], input=text.encode(), check=True)
    return path


def train_sentencepiece(prefix, lines=None, size=150, model_type="bpe", **options):
    """Train a model and return the path of `prefix`.model."""
    import sentencepiece

    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines or [text for pair in PAIRS for text in pair]),
        model_prefix=str(prefix),
        model_type=model_type,
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=1,
        minloglevel=2,
        **options,
    )
    return Path(f"{prefix}.model")


def save_tokenizer(folder, lines, family="mbart-25"):
    """Save a tokenizer of mbart-25, mbart-50, nllb or m2m-100, and return it set to translate Vietnamese to English."""
    import sentencepiece
    import transformers

    folder.mkdir(parents=True, exist_ok=True)
    # Despite its file's name, the published mBART's model is Unigram. Given twice, words become pieces.
    model_type, lines = ("unigram", [*lines, *lines]) if family.startswith("mbart") else ("bpe", lines)
    model = str(train_sentencepiece(folder / "sentencepiece.bpe", lines, model_type=model_type))
    if family == "m2m-100":
        processor = sentencepiece.SentencePieceProcessor(model_file=model)
        pieces = dict.fromkeys(["<s>", "<pad>", "</s>", *map(processor.id_to_piece, range(len(processor)))])
        (folder / "vocab.json").write_text(json.dumps({piece: place for place, piece in enumerate(pieces)}))
        tokenizer, languages = transformers.M2M100Tokenizer(str(folder / "vocab.json"), model), ("vi", "en")
    elif family == "nllb":
        languages = "vie_Latn", "eng_Latn"
        tokenizer = transformers.NllbTokenizer.from_pretrained(folder, extra_special_tokens=list(languages))
    else:
        kind = transformers.MBart50Tokenizer if family == "mbart-50" else transformers.MBartTokenizer
        tokenizer, languages = kind.from_pretrained(folder), ("vi_VN", "en_XX")
    tokenizer.save_pretrained(folder)  # with its default languages, as published models are
    tokenizer.src_lang, tokenizer.tgt_lang = languages
    return tokenizer


def save_mbart(folder, pairs=PAIRS, family="mbart-25", steps=120, seed=1, tokenizer=None):
    """Save a tiny mBART that has learned `pairs` by heart, with `family`'s tokenizer. `steps=0` leaves it random."""
    import torch
    import transformers

    if tokenizer is None:
        tokenizer = save_tokenizer(folder, [text for pair in pairs for text in pair], family)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    config = transformers.MBartConfig(
        vocab_size=len(tokenizer) + len(getattr(tokenizer, "lang_token_to_id", ())),
        d_model=32,
        max_position_embeddings=128,
        dropout=0.0,
        decoder_start_token_id=tokenizer.eos_token_id,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = transformers.MBartForConditionalGeneration(config)
    sources, targets = map(list, zip(*pairs, strict=True))
    batch = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    learn(model, batch, steps).save_pretrained(folder)
    return folder


def learn(model, batch, steps):
    import torch

    optimizer = torch.optim.Adam([weights for weights in model.parameters() if weights.requires_grad], lr=5e-3)
    for _ in range(steps):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    return model


def save_wav2vec2(folder, masks_padding=False, seed=1):
    """Save a tiny random CTC model. Like wav2vec2-base it takes no attention mask, unless `masks_padding`."""
    import torch
    import transformers

    folder.mkdir(parents=True, exist_ok=True)
    letters = ["<pad>", "<s>", "</s>", "<unk>", "|", *"aăâbcđeêghiklmnoôơtuư"]
    (folder / "vocab.json").write_text(json.dumps({letter: place for place, letter in enumerate(letters)}))
    transformers.Wav2Vec2CTCTokenizer(str(folder / "vocab.json")).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor(return_attention_mask=masks_padding).save_pretrained(folder)
    config = transformers.Wav2Vec2Config(
        vocab_size=len(letters),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        conv_dim=(8, 8),
        conv_kernel=(80, 20),
        conv_stride=(80, 20),
        num_conv_pos_embeddings=4,
        num_conv_pos_embedding_groups=2,
        feat_extract_norm="layer" if masks_padding else "group",
        do_stable_layer_norm=masks_padding,
    )
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        transformers.Wav2Vec2ForCTC(config).save_pretrained(folder)
    return folder
