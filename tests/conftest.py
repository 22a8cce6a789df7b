import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def pida():
    """Run the real `pida` command. `stdin` and the output are text, or bytes if `stdin` is."""

    def run(*arguments, stdin="", ok=True, **options):
        result = subprocess.run(
            [sys.executable, "-m", "pida_fairseq", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding=None if isinstance(stdin, bytes) else "utf-8",
            **options,
        )
        assert (result.returncode == 0) == ok, result.stderr
        if not ok:
            assert len(result.stderr.splitlines()) == 1, result.stderr
        return result

    return run
