"""Any language that is written with spaces, from its words, their sounds and a small description."""
