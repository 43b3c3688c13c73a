"""Predictors: a JSON object with a sentence in, a prediction out."""
