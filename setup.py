"""Adds the one thing that pyproject.toml cannot say: a .pth file that registers our tasks when fairseq is imported."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

HOOK = "pida_fairseq_autoload"


class BuildWithAutoload(build_py):
    def run(self) -> None:
        super().run()
        # An editable wheel skips build_lib and is zipped from install_lib.
        root = Path(self.get_finalized_command("install").install_lib if self.editable_mode else self.build_lib)
        # The hook stands outside the package, since fairseq's --user-dir skips a package that is already imported.
        shutil.copyfile("pida_fairseq/integrations/autoload.py", root / f"{HOOK}.py")
        (root / f"{HOOK}.pth").write_text(f"import {HOOK}; {HOOK}.install()\n", encoding="ascii")


setup(cmdclass={"build_py": BuildWithAutoload})
