"""What the tests of `pida evaluate` share."""

import json

import pytest
from tiny_models import PAIRS

from pida_fairseq.analysis.columns import read_columns
from pida_fairseq.cli.main import main


def write_tsv(path, header, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in [header.split(), *rows]), encoding="utf-8")
    return path


def text_test_set(folder, pairs=PAIRS, hypotheses=None):
    """The arguments for a test set with transcripts named `asr`, and no audio."""
    hypotheses = hypotheses or [source for source, _ in pairs]
    rows = [(*pair, heard) for pair, heard in zip(pairs, hypotheses, strict=True)]
    path = write_tsv(folder / "asr.tsv", "reference translation hypothesis", rows)
    return path, "--transcripts", path


def column(path, name):
    return [row[name] for row in read_columns(path, [name])]


@pytest.fixture
def evaluate(capsys, tmp_path):
    """Run `pida evaluate` in this process, where torch is loaded once. Returns its JSON, or its error line."""

    def run(*arguments, output="out", ok=True):
        capsys.readouterr()
        status = main(["evaluate", *map(str, arguments), "-o", str(tmp_path / output), "--json"])
        printed = capsys.readouterr()
        assert (status == 0) == ok, printed.err
        if ok:
            return json.loads(printed.out)
        assert len(printed.err.splitlines()) == 1
        return printed.err

    return run
