"""scripts/setup.sh on other systems, with stand-ins for `uname`, `sw_vers` and Python."""

import os
import shutil
import subprocess

import pytest
from paths import ROOT


@pytest.fixture
def setup(tmp_path):
    """Returns the run. The stand-in for Python logs its arguments and CUDA_HOME to pip.log."""
    for name in ("pyproject.toml", "setup.py", "constraints.txt", "pida_fairseq/integrations/autoload.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (programs := tmp_path / ".venv/bin").mkdir(parents=True)
    (programs / "activate").touch()

    def run(system, machine, version="", python="3.12.1", compiler="true"):
        for name, body in {
            "uname": f'[ "$1" = -s ] && echo {system} || echo {system} {machine}',
            "sw_vers": f"echo {version}",
            "python": f'echo "$* cuda=$CUDA_HOME" >> pip.log; echo Python {python}',
        }.items():
            (programs / name).write_text(f"#!/bin/sh\n{body}\n")
            (programs / name).chmod(0o755)
        environment = {"PATH": f"{programs}:{os.environ['PATH']}", "CUDA_HOME": "/cuda", "CXX": compiler}
        command = ["bash", "-euo", "pipefail", "-c", 'source "$0" fairseq', ROOT / "scripts/setup.sh"]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(("version", "is_pinned"), [("13.6", False), ("14.0", True)])
def test_a_mac_gets_a_torch_that_has_a_wheel_for_it(setup, tmp_path, version, is_pinned):
    assert setup("Darwin", "arm64", version).returncode == 0
    torch = (tmp_path / ".venv/build-constraints.txt").read_text()
    assert torch in (ROOT / "constraints.txt").read_text() if is_pinned else torch == "torch==2.11.0\n"
    install = (tmp_path / "pip.log").read_text().splitlines()[-1]
    assert ("--constraint constraints.txt" in install) == is_pinned
    assert install.endswith(".[fairseq] cuda=")


def test_what_cannot_install_is_refused_at_once(setup):
    for run, cause in [
        (setup("Darwin", "x86_64", "15.1"), "no torch for Intel Macs"),
        (setup("Linux", "aarch64", compiler="none"), "needs a C++ compiler"),
        (setup("Linux", "x86_64", python="3.11.9", compiler="none"), "needs a C++ compiler"),
    ]:
        assert run.returncode == 1 and cause in run.stderr
    assert setup("Linux", "x86_64", compiler="none").returncode == 0
