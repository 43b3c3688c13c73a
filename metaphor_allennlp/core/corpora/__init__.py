"""File formats, named data sets and folds. Nothing here imports torch."""
