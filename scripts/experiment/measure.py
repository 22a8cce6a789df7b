"""Score one checkpoint: python measure.py DATA SPLIT CHECKPOINT. Writes SPLIT.json beside it."""

import json
import sys
from pathlib import Path

import torch
from inputs import REPAIRS, Input, inputs

from pida_fairseq.evaluation.fairseq_translator import FairseqTranslator
from pida_fairseq.evaluation.models import Settings
from pida_fairseq.files import write_text

_BEAM, _BATCH = 4, 350


@torch.no_grad()
def losses(translator: FairseqTranslator, scored: Input) -> list[tuple[float, int]]:
    """Each reference translation's negative log-likelihood in nats, and its length in pieces."""
    dictionary, model = translator.source, translator.models[0]

    def padded(texts: list[str], start: list[int]) -> torch.Tensor:
        rows = [
            [*start, *map(dictionary.index, translator.preparation.encode(text)), dictionary.eos()] for text in texts
        ]
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, dictionary.pad()).to(
            translator.device
        )

    source, target = padded(scored.sources, []), padded(scored.targets, [dictionary.eos()])
    logits = model(source, (source != dictionary.pad()).sum(1), target[:, :-1])[0]
    wanted = target[:, 1:]
    loss = torch.nn.functional.cross_entropy(
        logits.transpose(1, 2), wanted, ignore_index=dictionary.pad(), reduction="none"
    )
    return list(zip(loss.sum(1).tolist(), (wanted != dictionary.pad()).sum(1).tolist(), strict=True))


def main() -> None:
    data, split, checkpoint = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
    translator = FairseqTranslator(checkpoint, Settings(beam=_BEAM))
    scored = inputs(data, split)
    translated = {name: some for name, some in scored.items() if name.rpartition("/")[2] not in REPAIRS}
    texts = sorted({text for some in translated.values() for text in some.sources}, key=lambda text: (len(text), text))
    outputs = [output for start in range(0, len(texts), _BATCH) for output in translator(texts[start : start + _BATCH])]
    translation = dict(zip(texts, outputs, strict=True))
    result = {
        "loss": {name: losses(translator, some) for name, some in scored.items()},
        "translations": {name: [translation[text] for text in some.sources] for name, some in translated.items()},
    }
    write_text(checkpoint.with_name(f"{split}.json"), json.dumps(result))


if __name__ == "__main__":
    main()
