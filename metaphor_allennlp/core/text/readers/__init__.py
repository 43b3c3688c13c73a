"""Extracts the prose from each file type. A reader imports its library on first use."""
