"""A fairseq checkpoint as a translator. Its own task adds the language tags."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation.cache import digest, file_digest
from pida_fairseq.evaluation.fairseq_text import Preparation
from pida_fairseq.evaluation.language_tags import names_language
from pida_fairseq.evaluation.models import Settings, choose_device, loading
from pida_fairseq.evaluation.translator import DEFAULT_BEAM, max_output_tokens, sentence_tokens
from pida_fairseq.languages.codes import name_of_language, named_by


class FairseqTranslator:
    def __init__(self, checkpoint: Path, settings: Settings) -> None:
        self.fairseq = require("fairseq", "fairseq")
        self.device = choose_device(settings.device)
        self.beam = settings.beam or DEFAULT_BEAM
        with loading(checkpoint):
            state = self.fairseq.checkpoint_utils.load_checkpoint_to_cpu(str(checkpoint))
            state.pop("last_optimizer_state", None)
            self.options = state["cfg"].task
            data = settings.fairseq_data or _data_folder(checkpoint, self.options.data)
            self.options.data = str(data)
            _relocate_files(self.options, checkpoint, data)
            subwords = settings.subwords or _recorded_subwords(state["cfg"], checkpoint, data)
            if hasattr(self.options, "eval_bleu"):
                self.options.eval_bleu = False  # it would build a generator and a detokeniser of its own
            _choose_direction(self.options, settings, checkpoint)
            state["args"] = None  # an old checkpoint's, which would override the changes to cfg
            self.models, config, self.task = self.fairseq.checkpoint_utils.load_model_ensemble_and_task(
                [str(checkpoint)], state=state
            )
            self.models[0].float().to(self.device).prepare_for_inference_(config)
        if not hasattr(self.task, "args"):
            self.task.args = self.options  # fairseq's own mBART-25 task reads this, but never sets it
        self.source, self.target = self.task.source_dictionary, self.task.target_dictionary
        self.preparation = Preparation(
            self.source.symbols, subwords, [data, checkpoint.resolve().parent], self.source.count
        )
        positions = min(self.fairseq.utils.resolve_max_positions(self.models[0].max_positions()))
        self.max_source_tokens = sentence_tokens(positions)
        vocabulary = digest(self.source.symbols, self.target.symbols), self.preparation.identity
        direction = self.options.source_lang, self.options.target_lang
        self.identity = file_digest(checkpoint), vocabulary, direction, self.beam, self.fairseq.__version__

    def count_tokens(self, text: str) -> int:
        return len(self.preparation.encode(text))

    def __call__(self, texts: list[str]) -> list[str]:
        torch = require("torch", "fairseq")
        start = [self.source.bos()] if getattr(self.options, "prepend_bos", False) else []
        rows = [[*start, *map(self.source.index, self.preparation.encode(text)), self.source.eos()] for text in texts]
        lengths = [len(row) for row in rows]
        dataset = self.task.build_dataset_for_inference(list(map(torch.tensor, rows)), torch.tensor(lengths))
        dataset.left_pad_source = self.fairseq.utils.eval_bool(self.options.left_pad_source)
        batch = dataset.collater([dataset[place] for place in range(len(rows))])
        search = Namespace(beam=self.beam, max_len_b=max_output_tokens(max(lengths)))
        generator = self.task.build_generator(self.models, search)
        on_device = self.fairseq.utils.apply_to_sample(lambda tensor: tensor.to(self.device), batch)
        beams = dict(
            zip(batch["id"].tolist(), self.task.inference_step(generator, self.models, on_device), strict=True)
        )
        marks = {self.target.bos(), self.target.eos(), *generator.symbols_to_strip_from_output}
        outputs = (beams[place][0]["tokens"][: max_output_tokens(length)] for place, length in enumerate(lengths))
        return [self.preparation.decode([self.target[t] for t in row.tolist() if t not in marks]) for row in outputs]


def _places(checkpoint: Path, recorded: str) -> list[Path]:
    """A relative path starts where training was run, which is usually above the checkpoint."""
    return [start / recorded for start in (*checkpoint.resolve().parents, Path.cwd())]


def _data_folder(checkpoint: Path, recorded: str | None) -> Path:
    shard = (recorded or "").split(os.pathsep)[0]
    for folder in (checkpoint.parent, *_places(checkpoint, shard)):
        if any(folder.glob("dict.*txt")):
            return folder
    raise PidaError(f"the dictionaries of {checkpoint} are not beside it or in {recorded}; add --fairseq-data FOLDER")


def _recorded_file(recorded: str | None, checkpoint: Path, data: Path) -> Path | None:
    """A file that training was given: a copy beside the dictionaries or the checkpoint, or else where it was."""
    if not recorded:
        return None
    copies = [folder / Path(recorded).name for folder in (data, checkpoint.parent)]
    return next((path for path in (*copies, *_places(checkpoint, recorded)) if path.is_file()), None)


def _relocate_files(options: Any, checkpoint: Path, data: Path) -> None:
    """So that a multilingual checkpoint opens from any folder."""
    for name in ("lang_dict", "fixed_dictionary", "source_dict", "target_dict"):
        if recorded := getattr(options, name, None):
            path = _recorded_file(recorded, checkpoint, data)
            if not path:
                raise PidaError(f"{checkpoint} was trained with {recorded}, which is not there; copy it into {data}")
            setattr(options, name, str(path))


def _recorded_subwords(config: Any, checkpoint: Path, data: Path) -> Path | None:
    sections, options = (config.task, config.bpe), ("sentencepiece_model", "bpe_codes")
    names = [getattr(section, option, None) for section in sections for option in options]
    return next(filter(None, (_recorded_file(name, checkpoint, data) for name in names)), None)


def _choose_direction(options: Any, settings: Settings, checkpoint: Path) -> None:
    """A multilingual checkpoint names no direction, only the pairs that it was trained on."""
    language, target_lang, name = settings.language, settings.target_lang, name_of_language(settings.language)
    pairs: Sequence[str] = getattr(options, "lang_pairs", None) or []
    if not pairs:
        if names_language(options.target_lang, language) and not names_language(options.source_lang, language):
            raise PidaError(f"{checkpoint} translates into {name}; choose a model that translates from it")
        if (own := named_by(options.source_lang)) not in (None, language):
            raise PidaError(f"{checkpoint} translates from {options.source_lang}, not {name}; give --language {own}")
        return
    pairs = pairs.split(",") if isinstance(pairs, str) else pairs
    for source, target in (pair.split("-") for pair in pairs):
        if names_language(source, language) and (
            target == target_lang if target_lang else names_language(target, "en")
        ):
            options.source_lang, options.target_lang = source, target
            return
    raise PidaError(
        f"{checkpoint} has no pair from {name} to {target_lang or 'English'} among {','.join(pairs)}; "
        "choose one with --target-lang"
    )
