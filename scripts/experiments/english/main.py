"""Does the noise help a published translator? t5-small, English to German, fine-tuned through `add_noise`.

    python scripts/english_experiment.py DATA WORK --stage tune    # variants of the default, on europarl-dev
    python scripts/english_experiment.py DATA WORK --stage test    # the default, on each -test corpus

DATA holds mt/train.en and languages/en.CORPUS-{dev,test}.RECOGNISER.tsv. The training pairs are sentences of
mt/train.en with the published model's own greedy translations, so a run can learn nothing but to withstand noise.
Run it again to resume.
"""

import argparse
import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from experiments.report import write_report
from experiments.running import call, chosen_runs, run_all, split_of, stage_parser
from experiments.scoring import CLEAN, Input, Results, Run
from pida_fairseq import PidaError
from pida_fairseq.analysis.pairs import read_pairs
from pida_fairseq.evaluation.tidying import tidy
from pida_fairseq.files import read_lines, write_text

UNTUNED = "untuned"
# `mix`, and the options of `Noise`.
CONDITIONS: dict[str, dict[str, Any]] = {CLEAN: {"mix": 0}, "default": {}, UNTUNED: {}}
VARIANTS = CONDITIONS | {"whisper": {"profile": "whisper"}, "louder": {"rate": 0.12, "mix": 0.75}}
_SENTENCE_WORDS = range(6, 41)


def parse_arguments() -> argparse.Namespace:
    parser = stage_parser(__doc__)
    add = parser.add_argument
    add("--model", default="google-t5/t5-small")
    add("--pairs", type=int, default=6400, help="to fine-tune on (default: %(default)s)")
    add("--batch-size", type=int, default=32)
    add("--learning-rate", type=float, default=1e-4)
    add("--sentences", type=int, help="score only so many of each corpus")
    return parser.parse_args()


def inputs(data: Path, split: str, sentences: int | None) -> dict[str, dict[str, Input]]:
    """By corpus, then CLEAN and each recogniser. A sentence's first recording stands for it."""
    corpora: dict[str, dict[str, Input]] = defaultdict(dict)
    for path in sorted(data.glob(f"languages/en.*-{split}.*.tsv*")):
        corpus, _, condition = path.name.split(".")[1].removesuffix(f"-{split}").partition("-")
        by_sentence = {}
        for pair in read_pairs(path, ["translation"]):
            by_sentence.setdefault((tidy(pair.reference), tidy(pair.columns["translation"])), tidy(pair.hypothesis))
        chosen = list(by_sentence)[:sentences]
        said, targets = map(list, zip(*chosen, strict=True))
        corpora[corpus].setdefault(CLEAN, Input(said, said, targets))
        name = "-".join(filter(None, (path.name.split(".")[2], condition)))
        corpora[corpus][name] = Input([by_sentence[sentence] for sentence in chosen], said, targets)
    if not corpora:
        raise PidaError(f"{data} has no languages/en.CORPUS-{split}.RECOGNISER.tsv")
    return corpora


def training_sentences(data: Path, count: int) -> list[str]:
    """From across the corpus."""
    usable = [line for line in read_lines(data / "mt/train.en") if len(line.split()) in _SENTENCE_WORDS]
    count = min(count, len(usable))
    return [usable[at * len(usable) // count] for at in range(count)]


def run(result: Path, **job: Any) -> Path:
    """In a process of its own, unless it has been done."""
    if not result.exists():
        result.parent.mkdir(parents=True, exist_ok=True)
        write_text(order := result.with_suffix(".job"), json.dumps(job))
        call([sys.executable, "-m", "experiments.english.run", order, result], result.parent)
        print(f"finished {result.parent.name}", flush=True)
    return result


def main() -> None:
    args = parse_arguments()
    runs = [(name, seed) for name, seed in chosen_runs(args, CONDITIONS, VARIANTS) if name != UNTUNED or seed == 1]
    split = split_of(args)
    corpora, work = inputs(args.data, split, args.sentences), args.work.resolve() / Path(args.model).name
    scored = sorted({pair for corpus in corpora.values() for some in corpus.values() for pair in some.pairs(True)})
    sentences = [(sentence, "") for sentence in training_sentences(args.data, args.pairs)]
    taught = run(work / f"pairs{args.pairs}/pairs.json", model=args.model, scored=sentences)
    budget = {"pairs": str(taught), "batch_size": args.batch_size, "learning_rate": args.learning_rate}

    def measured(name: str, seed: int) -> Run:
        folder = f"{name}-pairs{args.pairs}-batch{args.batch_size}-rate{args.learning_rate}-seed{seed}"
        training = None if name == UNTUNED else {**budget, "seed": seed, "noise": VARIANTS[name]}
        result = work / (folder if training else name) / f"{split}{args.sentences or ''}.json"
        return json.loads(run(result, model=args.model, scored=scored, training=training).read_bytes())

    results = run_all(runs, measured, args.jobs)
    for corpus, some in corpora.items():
        write_report(Results(results, some), args.work / f"{corpus}-{split}")
    print("pida analyze needs --language en for those files.")
