"""A translator's tokenizer, checked against the model's own SentencePiece file.

transformers 5 chooses the algorithm by the tokenizer's class, so it reads an mBART's BPE model as Unigram, in silence.
"""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation.models import PretrainedFiles, loading
from pida_fairseq.files import write_text

_FILE_NAMES = ("sentencepiece.bpe.model", "spiece.model")
_OPTION_FILES = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
_SAMPLE = "Hôm nay bác sĩ khuyên bệnh nhân không uống rượu, and the doctor said to take two tablets every day."
# In a folder that `pin_tokenizer` wrote: the class that knows the language tags.
_TAGGING_CLASS = "tagging_class"


def load_tokenizer(files: PretrainedFiles, **options: str) -> Any:
    """The tokenizer of `files`, which cuts text as its SentencePiece file does. `options` go to `from_pretrained`."""
    own_file = _own_file(files)
    if not own_file:
        return files.load("AutoTokenizer", **options)
    with loading(own_file):
        own = require("sentencepiece", "evaluate").SentencePieceProcessor(model_file=str(own_file))
    is_bpe = _is_bpe(own)
    kind = _saved_options(files).get(_TAGGING_CLASS)
    try:
        tokenizer = None if kind else files.load("AutoTokenizer", **options)
    except PidaError:  # a class that expects Unigram cannot read a tokenizer.json that holds BPE
        if not is_bpe:
            raise
        tokenizer = None
    if tokenizer is not None and not tokenizer.is_fast:  # it runs SentencePiece itself
        return tokenizer
    if tokenizer is None or not _cuts_alike(tokenizer, own):
        tokenizer = _from_own_file(files, own_file, kind or "AutoTokenizer", options)
    if is_bpe and _algorithm(tokenizer) != "BPE":
        tokenizer.backend_tokenizer.model = _bpe_model(own, tokenizer)
    if not _cuts_alike(tokenizer, own):
        raise PidaError(
            f"the tokenizer of {files.name} does not cut text as its {own_file.name} does; "
            "copy the tokenizer's files again from the model that it was trained from"
        )
    return tokenizer


def pin_tokenizer(tokenizer: Any, files: PretrainedFiles, folder: Path) -> None:
    """After `save_pretrained(folder)`, make a BPE `tokenizer` of `files` load rightly in a plain AutoTokenizer too."""
    own_file = _own_file(files)
    if own_file and _algorithm(tokenizer) == "BPE" and getattr(type(tokenizer), "model", None) is not None:
        shutil.copyfile(own_file, folder / own_file.name)
        saved = json.loads((folder / "tokenizer_config.json").read_bytes())
        # The general class takes tokenizer.json as it stands.
        saved |= {"tokenizer_class": "PreTrainedTokenizerFast", _TAGGING_CLASS: type(tokenizer).__name__}
        write_text(folder / "tokenizer_config.json", json.dumps(saved, indent=2) + "\n")


def _own_file(files: PretrainedFiles) -> Path | None:
    return next(filter(None, map(files.tokenizer_files.find, _FILE_NAMES)), None)


def _from_own_file(files: PretrainedFiles, own_file: Path, class_name: str, options: dict[str, str]) -> Any:
    """transformers prefers a tokenizer.json wherever it sees one, so it is shown a folder without."""
    with tempfile.TemporaryDirectory() as folder:
        for path in (own_file, *filter(None, map(files.tokenizer_files.find, _OPTION_FILES))):
            shutil.copy(path, folder)
        files.config.save_pretrained(folder)
        with loading(own_file):
            load = getattr(require("transformers", "evaluate"), class_name).from_pretrained
            return load(folder, trust_remote_code=False, **options)


def _saved_options(files: PretrainedFiles) -> dict[str, Any]:
    path = files.tokenizer_files.find("tokenizer_config.json")
    with loading(path):
        return json.loads(path.read_bytes()) if path else {}


def _algorithm(tokenizer: Any) -> str | None:
    return type(tokenizer.backend_tokenizer.model).__name__ if tokenizer.is_fast else None


def _is_bpe(own: Any) -> bool:
    description = require("transformers.convert_slow_tokenizer", "evaluate").import_protobuf().ModelProto()
    description.ParseFromString(own.serialized_model_proto())
    return description.trainer_spec.model_type == description.trainer_spec.BPE


def _cuts_alike(tokenizer: Any, own: Any) -> bool:
    """On the sample's words that the model can write, since libraries spell an unknown piece differently."""
    text = " ".join(word for word in _SAMPLE.split() if own.unk_id() not in own.encode(word))
    return tokenizer.tokenize(text) == own.encode(text, out_type=str)


def _bpe_model(own: Any, tokenizer: Any) -> Any:
    """SentencePiece joins first the two neighbours that make the piece with the best score. Ids stay as they are."""
    scores = {own.id_to_piece(place): own.get_score(place) for place in range(len(own))}
    merges = [
        (piece[:cut], piece[cut:])
        for piece in sorted(scores, key=scores.__getitem__, reverse=True)
        for cut in range(1, len(piece))
        if piece[:cut] in scores and piece[cut:] in scores
    ]
    ids = tokenizer.backend_tokenizer.get_vocab(with_added_tokens=False)
    with loading(tokenizer.name_or_path):
        return require("tokenizers.models", "evaluate").BPE(ids, merges, unk_token=tokenizer.unk_token, fuse_unk=True)
