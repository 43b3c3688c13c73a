"""Rates, intervals and tests. Each module gives the rows of one or two tables."""
