"""Vietnamese spelling and sound."""
