"""The manual: blocks marked bash or python run, each page in a folder of its own, and links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from paths import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(bash|python)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=lambda page: page.name)
def test_examples_run_and_print_what_is_shown(page, tmp_path):
    environment = {
        **os.environ,
        "CLONE": str(ROOT),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    for language, code, shown in BLOCK.findall(text_of(page)):
        command = ["bash", "-euo", "pipefail"] if language == "bash" else [sys.executable]
        result = subprocess.run([*command, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, code + result.stderr
        assert not shown or result.stdout == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
