"""Run with --help. The code is in experiments/paper/."""

from experiments.paper.main import main
from experiments.running import run_command

if __name__ == "__main__":
    run_command(main)
