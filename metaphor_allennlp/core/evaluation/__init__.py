"""Scores. Nothing here imports torch."""
