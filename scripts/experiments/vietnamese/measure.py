"""Translate and score with one checkpoint, into a JSON file."""

import argparse
import json
from pathlib import Path

import torch

from experiments.vietnamese.inputs import inputs
from pida_fairseq.evaluation.fairseq_translator import FairseqTranslator
from pida_fairseq.evaluation.models import Settings
from pida_fairseq.files import write_text

_BATCH = 64


@torch.no_grad()
def losses(translator: FairseqTranslator, sources: list[str], targets: list[str]) -> list[tuple[float, int]]:
    """Each reference translation's negative log-likelihood in nats, and its length in pieces."""
    pad, eos = translator.source.pad(), translator.source.eos()

    def padded(texts: list[str], dictionary: object, start: list[int]) -> torch.Tensor:
        rows = [[*start, *map(dictionary.index, translator.preparation.encode(text)), eos] for text in texts]
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, pad).to(translator.device)

    source, target = padded(sources, translator.source, []), padded(targets, translator.target, [eos])
    logits, wanted = translator.models[0](source, (source != pad).sum(1), target[:, :-1])[0], target[:, 1:]
    loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), wanted.flatten(), ignore_index=pad, reduction="none")
    return list(zip(loss.view_as(wanted).sum(1).tolist(), (wanted != pad).sum(1).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--beam", type=int, required=True)
    parser.add_argument("--references", action="store_true", help="also translate what was said")
    args = parser.parse_args()
    translator = FairseqTranslator(args.checkpoint, Settings(beam=args.beam))
    pairs = {pair for some in inputs(args.data, args.split).values() for pair in some.pairs(args.references)}
    ordered, rows = sorted(pairs, key=lambda pair: (translator.count_tokens(pair[0]), pair)), []
    for start in range(0, len(ordered), _BATCH):
        sources, targets = map(list, zip(*ordered[start : start + _BATCH], strict=True))
        scored = zip(sources, targets, translator(sources), losses(translator, sources, targets), strict=True)
        rows += [
            {"source": source, "target": target, "translation": translation, "loss": loss, "pieces": pieces}
            for source, target, translation, (loss, pieces) in scored
        ]
    write_text(args.output, json.dumps(rows))


if __name__ == "__main__":
    main()
