"""What the package needs of a language, and the languages that it has."""
