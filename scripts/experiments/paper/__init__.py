"""The parts of scripts/paper_experiment.py."""
