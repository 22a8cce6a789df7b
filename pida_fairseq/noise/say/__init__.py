"""Say: read a whole sentence, and write what was spoken as one recogniser would. A kind of noise is a file here."""
