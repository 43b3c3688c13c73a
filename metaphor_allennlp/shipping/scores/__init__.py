"""Scores for what a shipped model says of a word, beside its mark."""
