"""Labelled sentences as records, the spelling of a label, and the names of the domains."""
