"""The rules that find quantities, negations and opposites in English. No other target language has any."""
