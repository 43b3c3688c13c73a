"""Saves the dictionary with which `metaphor_allennlp/text/lemmas.py` lemmatises English.

For each part of speech it holds WordNet 3.0's one-word lemmas, each with its frequency in WordNet's
sense-tagged texts, and the irregular forms.

Usage: python scripts/export_lemmas.py WORDNET.zip  (the copy that NLTK distributes)
"""

import gzip
import json
import re
import sys
import zipfile
from collections import Counter

from metaphor_allennlp.core.text.lemmas import DICTIONARY

FILES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
IN_SENSE_KEYS = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
ONE_WORD = re.compile("[a-z]+(-[a-z]+)*")


def rows(archive, name):
    lines = archive.read(f"wordnet/{name}").decode().splitlines()
    return [line.split() for line in lines if not line.startswith(" ")]


def main():
    with zipfile.ZipFile(sys.argv[1]) as archive:
        counts = {pos: Counter() for pos in FILES}
        for key, _, _, count in rows(archive, "index.sense"):
            lemma, _, sense = key.partition("%")
            if ONE_WORD.fullmatch(lemma):
                counts[IN_SENSE_KEYS[sense[0]]][lemma] += int(count)
        irregular = {pos: {} for pos in FILES}
        for pos, name in FILES.items():
            for form, *lemmas in rows(archive, f"{name}.exc"):
                if known := [lemma for lemma in lemmas if lemma in counts[pos]]:
                    irregular[pos].setdefault(form, []).extend(known)
        licence = archive.read("wordnet/LICENSE").decode()
    content = json.dumps({"licence": licence, "counts": counts, "irregular": irregular})
    DICTIONARY.write_bytes(gzip.compress(content.encode(), mtime=0))


if __name__ == "__main__":
    main()
