"""Compares the metaphors in groups of texts. `running.py` is the way in."""
