"""Cascaded evaluation: recognisers, translators, scores and significance."""
