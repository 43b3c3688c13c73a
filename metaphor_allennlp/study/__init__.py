"""Compares the metaphors of groups of texts: rates, keyness, and a sample to check."""
