"""Corpora as people keep them: reading the source field, and writing it back noisy."""
