"""Bytes to text, and text to sentences and words."""
