"""Prints a random sample of the marks to which a model gives a domain, to be checked by reading.

Usage: python benchmarks/domain_sample.py [MODEL]

It takes up to 30 marks from each genre of VUA's test texts, which are unlike LCC's.
"""

import random
import sys

import metaphor_allennlp
from metaphor_allennlp.corpora.named import read_sentences

SENTENCES, MARKS = 250, 30

detector = metaphor_allennlp.load(*sys.argv[1:], pretokenized=True, language="en")
rows = read_sentences("vua18/test")
for genre in sorted({row.genre for row in rows}):
    draw = random.Random(0)
    texts = [" ".join(row.words) for row in rows if row.genre == genre and len(row.words) > 7]
    sentences = detector("\n".join(draw.sample(texts, min(SENTENCES, len(texts)))))
    marks = [(s, n) for s in sentences for n, word in enumerate(s.records) if word.is_metaphor]
    given = [(s, n) for s, n in marks if s.records[n].values["domain"]]
    print(f"{genre}: {len(given)} of {len(marks)} marks have a domain")
    for each, n in draw.sample(given, min(MARKS, len(given))):
        around = [*each.words[max(0, n - 6) : n], f"[{each.words[n]}]", *each.words[n + 1 : n + 6]]
        print(f"  {each.records[n].values['domain']}: {' '.join(around)}")
