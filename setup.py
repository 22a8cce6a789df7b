"""Adds the one thing that pyproject.toml cannot say: a .pth file that registers our tasks when fairseq is imported."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

AUTOLOAD = "import pida_fairseq.integrations.autoload as autoload; autoload.install()\n"


class BuildWithAutoload(build_py):
    def run(self) -> None:
        super().run()
        # An editable wheel skips build_lib and is zipped from install_lib.
        root = self.get_finalized_command("install").install_lib if self.editable_mode else self.build_lib
        # Named to sort after the editable install's own .pth, which makes the package importable.
        Path(root, "pida_fairseq_autoload.pth").write_text(AUTOLOAD, encoding="ascii")


setup(cmdclass={"build_py": BuildWithAutoload})
