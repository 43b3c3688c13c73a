"""Compares the rates of `multilingual`'s marks in sentences and in their translations.

Usage: python benchmarks/translations.py [SCHEME]

The sentences are every third of Meta4XNLI's dev set, in English and in Spanish. Rates that are far
apart would mean that a comparison between languages measures the model, and not the texts.
"""

import sys

import numpy

import metaphor_allennlp
from metaphor_allennlp.core.corpora.named import read_sentences

SCHEME = sys.argv[1] if sys.argv[1:] else "broad"

counts = []
for code in ("en", "es"):
    texts = [" ".join(row.words) for row in read_sentences(f"meta4xnli-{code}/dev")[::3]]
    detector = metaphor_allennlp.load("multilingual", language=code, scheme=SCHEME)
    marked = [[w for s in each for w in s.records] for each in detector.pipe(texts)]
    counts.append([sum(word.is_metaphor for word in each) for each in marked])
    words = sum(any(map(str.isalnum, word.text)) for each in marked for word in each)
    print(f"{code}: {100 * sum(counts[-1]) / words:.1f} marks in 100 words, of {words:,}")
print(f"marks a sentence, in {len(counts[0])} pairs: r = {numpy.corrcoef(counts)[0, 1]:.2f}")
