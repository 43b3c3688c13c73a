"""Additions to the AllenNLP trainer."""
