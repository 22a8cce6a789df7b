"""The noise channel and its two renderers."""
