"""The tasks register themselves, from a wheel built and unpacked as pip would."""

import os
import shutil
import sys
import zipfile

import pytest
from fairseq_commands import program
from fairseq_corpora import ALONE, NOISY, TRAINING, TRANSFORMER
from paths import ROOT

pytest_plugins = ["fairseq_corpora"]

TASKS = "['noisy_translation', 'noisy_translation_from_pretrained_bart', 'noisy_translation_multi_simple_epoch']"
SHOW_TASKS = "import fairseq; print(sorted(name for name in fairseq.tasks.TASK_REGISTRY if 'noisy' in name))"
TRAIN = "from fairseq_cli.train import cli_main; cli_main()"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "pida_fairseq", source / "pida_fairseq", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, source)
    program(sys.executable, "-c", "from setuptools.build_meta import build_wheel; build_wheel('dist')", folder=source)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    return site


def python(site, code, *arguments, folder, flags=(), **environment):
    """Python with only the .pth files of `site`, and this environment's libraries."""
    libraries = [path for path in sys.path if path.endswith("-packages")]
    start = f"import site, sys; site.sethelper(); site.addsitedir({os.fspath(site)!r}); sys.path += {libraries!r}\n"
    return program(sys.executable, "-S", *flags, "-c", start + code, *arguments, folder=folder, **environment).log


def test_python_starts_without_importing_the_package(installed, tmp_path):
    code = "print([name for name in sys.modules if name.startswith(('pida', 'numpy', 'torch'))])"
    assert python(installed, code, folder=tmp_path).strip() == "['pida_fairseq_autoload']"


def test_importing_fairseq_registers_the_tasks_and_user_dir_adds_nothing(installed, binarised, tmp_path):
    options = binarised, *NOISY, *TRANSFORMER, *TRAINING, *ALONE, "--max-epoch", 1, "--user-dir", ROOT / "pida_fairseq"
    code = f"import fairseq_cli.train; {SHOW_TASKS}; {TRAIN}; print(sys.modules['pida_fairseq'].__file__)"
    log = python(installed, code, *options, folder=tmp_path)
    assert TASKS in log and log.count("| noise: profile") == 1 and "pida_rate" in log
    assert str(installed / "pida_fairseq") in log


def test_with_autoload_off_only_user_dir_registers_them(installed, binarised, tmp_path):
    options = binarised, *NOISY, *TRANSFORMER, *TRAINING, *ALONE, "--max-epoch", 1, "--user-dir", ROOT / "pida_fairseq"
    code = f"import fairseq_cli.train; {SHOW_TASKS}; {TRAIN}; print(sys.modules['pida_fairseq'].__file__)"
    log = python(installed, code, *options, folder=tmp_path, PIDA_AUTOLOAD=0)
    assert "[]" in log.splitlines() and "pida_rate" in log
    assert str(ROOT / "pida_fairseq" / "__init__.py") in log


def test_importing_our_tasks_before_fairseq_works(installed, tmp_path):
    log = python(installed, f"import pida_fairseq.tasks; {SHOW_TASKS}", folder=tmp_path)
    assert TASKS in log and "could not register" not in log


def test_a_failure_warns_and_fairseq_still_imports(installed, tmp_path):
    (tmp_path / "fairseq.py").write_text("version = 'another program of the same name'")
    log = python(installed, "import fairseq; print(fairseq.version)", folder=tmp_path, flags=("-W", "error"))
    warning, version = log.splitlines()
    assert warning.startswith("pida-fairseq could not register its tasks: ImportError")
    assert version == "another program of the same name"


def test_without_fairseq_the_usual_error_comes_past_other_import_hooks(installed, tmp_path):
    code = """
import pida_fairseq.integrations.autoload as second_copy
second_copy.install()
sys.meta_path.append(type("OldFinder", (), {"find_module": lambda *_: None})())
sys.path[:] = [path for path in sys.path if not path.endswith("-packages")]
try:
    import fairseq
except ModuleNotFoundError as error:
    print(error)
"""
    assert "No module named 'fairseq'" in python(installed, code, folder=tmp_path)
