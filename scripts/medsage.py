"""Have a language model write a recogniser's errors into a source file: an approximation of MEDSAGE.

As in MEDSAGE (arXiv 2408.14418), the model gets the recogniser's error rates, a few of its real transcripts, and a
sentence. The prompt is our own. Any OpenAI-compatible server will do; MEDSAGE_API_KEY, if set, is sent to it.
Answers are kept in OUTPUT.cache, so a run that stops resumes, and asks again for the lines that it left clean.
"""

import argparse
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pida_fairseq.analysis.align import align
from pida_fairseq.analysis.pairs import Pair, read_pairs
from pida_fairseq.analysis.summary import Summary
from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.cache import digest, run_cached
from pida_fairseq.evaluation.chat import ChatClient
from pida_fairseq.evaluation.manifest import tidy
from pida_fairseq.files import check_output, guarding_inputs, read_lines, write_text

PROMPT = """You imitate a Vietnamese speech recogniser. The user gives a sentence as it was spoken. Write it as the \
recogniser would, with the kinds of mistakes, the case and the punctuation of the examples. For every 100 words, the \
recogniser replaces {:.1f} with words that sound alike, drops {:.1f} and adds {:.1f}. Do not translate or explain. \
Answer with the transcript alone, on one line."""
ATTEMPTS = 3
MIN_SHARE_KEPT = 0.3  # an answer that keeps fewer of the sentence's words is a refusal, a translation or chatter


class ErrorWriter:
    def __init__(self, pairs: list[Pair], args: argparse.Namespace) -> None:
        self.args = args
        self.client = ChatClient(args.server, args.model, "MEDSAGE_API_KEY")
        usable = [(pair, each) for pair in pairs if not (each := align(pair)).is_runaway]
        self.examples = [
            (pair.reference, pair.hypothesis) for pair, each in usable if each.reference != each.hypothesis
        ]
        if not self.examples:
            raise PidaError(f"{args.examples} shows no recognition error; give pairs that differ")
        errors = Summary.of(each for _, each in usable)
        counts = errors.substitutions, errors.deletions, errors.insertions
        self.prompt = PROMPT.format(*(100 * count / max(1, errors.reference_words) for count in counts))

    def rewrite(self, number: int, sentence: str) -> str | None:
        """The noisy sentence, or None if no answer was a transcript of it."""
        draw = random.Random(f"{self.args.seed} {number}")
        for _ in range(ATTEMPTS):
            messages = [{"role": "system", "content": self.prompt}]
            for said, heard in draw.sample(self.examples, min(self.args.shots, len(self.examples))):
                if tidy(said) != sentence:  # the model would copy the sentence's real transcript
                    messages += [{"role": "user", "content": said}, {"role": "assistant", "content": heard}]
            messages.append({"role": "user", "content": sentence})
            answer = self.client.ask(messages, seed=draw.getrandbits(31), temperature=self.args.temperature)
            if answer and is_transcript(sentence, answer):
                return tidy(answer)
        return None


def is_transcript(sentence: str, answer: str) -> bool:
    alignment = align(Pair(sentence, answer))
    kept = len(alignment.reference) - alignment.substitutions - alignment.deletions
    enough = kept >= int(MIN_SHARE_KEPT * len(alignment.reference))
    return len(answer.strip().splitlines()) == 1 and enough and not alignment.is_runaway


def write_noisy_copy(args: argparse.Namespace) -> None:
    lines = read_lines(args.source)
    writer = ErrorWriter(read_pairs(args.examples), args)
    check_output(args.output)
    keys = [digest(number, line) for number, line in enumerate(lines)]
    items = {keys[number]: (number, tidy(line)) for number, line in enumerate(lines) if line.strip()}
    stage = writer.prompt, writer.examples, args.server, args.model, args.temperature, args.shots, args.seed
    with ThreadPoolExecutor(args.requests) as pool:

        def rewrite_all(batch: list[tuple[int, str]]) -> list[str | None]:
            return list(pool.map(lambda item: writer.rewrite(*item), batch))

        answers = run_cached(Path(f"{args.output}.cache"), stage, items, rewrite_all, args.requests, args.model)
    failed = len(items) - len(answers)
    if failed > len(items) / 2:
        raise PidaError(f"{args.model} wrote no transcript for {failed} of {len(items)} lines; use a stronger model")
    write_text(args.output, "".join(f"{answers.get(key) or line}\n" for key, line in zip(keys, lines, strict=True)))
    print(f"MEDSAGE (approximation): {len(answers)} lines rewritten, {failed} left clean", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", help="clean sentences, one a line")
    parser.add_argument("-o", "--output", required=True, metavar="FILE")
    parser.add_argument("--examples", required=True, metavar="PAIRS.tsv", help="real reference and hypothesis pairs")
    parser.add_argument("--server", required=True, metavar="URL", help="the API's base address, which ends in /v1")
    parser.add_argument("--model", required=True)
    parser.add_argument("--shots", type=int, default=5, help="examples in each prompt (default: %(default)s)")
    parser.add_argument("--temperature", type=float, default=0.7, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--requests", type=int, default=8, help="how many to send at once (default: %(default)s)")
    args = parser.parse_args()
    if args.requests < 1 or args.shots < 0:
        parser.error("--requests is 1 or more and --shots is 0 or more")
    try:
        with guarding_inputs([args.source, args.examples]):
            write_noisy_copy(args)
    except (PidaError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
