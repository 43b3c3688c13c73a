"""Importing the package first is what makes `allennlp` importable."""

import metaphor_allennlp  # noqa: F401
