"""Make resources/targets.json.gz: each word's target domain, from its first tag in USAS."""

import gzip
import json
import re
from collections import defaultdict

from metaphor_allennlp.core.corpora.named import lexicon_path
from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.core.text.decoding import read_text

# A tag belongs to the domain that lists its longest beginning.
TAGS = {
    "action and events": "A1 A3 A9 A10 S1.1",
    "change and cause": "A2 T2",
    "quality and value": "A4 A5 A6 A7 A8 A11 A1.2 O4",
    "difficulty and danger": "A12 A15 A1.1.2 A1.3 A1.4",
    "freedom and rights": "A1.7 S7.4",
    "the body": "B1 B4 X3",
    "health and medicine": "B2 B3 F3",
    "arts and entertainment": "C1 K1 K2 K3 K4",
    "emotion": "E X5.2",
    "food and farming": "F",
    "government and the state": "G1",
    "politics": "G1.2",
    "law and crime": "G2",
    "ethics": "G2.2 S6",
    "war and defence": "G3",
    "buildings and homes": "H",
    "money": "I1",
    "economy and business": "I2 I4",
    "work": "I3",
    "sport and games": "K5 K6",
    "life and death": "L1",
    "animals and plants": "L2 L3",
    "movement and transport": "M",
    "places and countries": "M6 M7 Z2",
    "quantity": "N",
    "objects and materials": "O B5",
    "education": "P",
    "language and communication": "Q",
    "media": "Q4",
    "character": "S1.2 X9.1",
    "people": "S2 Z1",
    "family and relationships": "S3 S4",
    "society and groups": "S5 Z3",
    "power": "S7",
    "help and hindrance": "S8",
    "religion": "S9",
    "time": "T",
    "nature and environment": "W",
    "thought and knowledge": "X",
    "plans and efforts": "X4.2 X6 X7 X8 X9.2",
    "science and technology": "Y N2",
}
# Frequent topics that USAS lacks, or whose first tag is not the sense in which they are topics.
CORRECTIONS = {
    "economy and business": "economic growth inflation recession recovery deflation productivity",
    "money": "deficit spending tax taxation taxpayer fiscal share",
    "society and groups": "social world global culture civilization civilisation heritage "
    "inequality race racism",
    "people": "generation immigrant migrant refugee",
    "war and defence": "peace terror terrorism conflict defense defence enemy security",
    "law and crime": "violence",
    "government and the state": "policy administration reform bureaucracy regulation federal",
    "politics": "party campaign brexit immigration",
    "plans and efforts": "program",
    "freedom and rights": "right equality",
    "ethics": "moral",
    "power": "force",
    "religion": "faith",
    "nature and environment": "warming emission carbon earth energy",
    "health and medicine": "covid covid-19 coronavirus pandemic virus tumour tumor",
    "the body": "cell gene genome",
    "science and technology": "ai internet research data",
    "emotion": "hope love",
}
PREFERRED = ["NOUN", "PROPN", "ADJ", "VERB"]  # A word has one domain, that of the first of these.


def domain_of(tags: str) -> str | None:
    found = re.match(r"[A-Z]\d+(\.\d+)*", tags)
    if not found:
        return None
    parts = found[0].split(".")
    beginnings = [".".join(parts[:count]) for count in range(len(parts), 0, -1)] + [tags[0]]
    return next((DOMAINS[each] for each in beginnings if each in DOMAINS), None)


DOMAINS = {tag: domain for domain, tags in TAGS.items() for tag in tags.split()}


def main() -> None:
    rows = [line.split("\t") for line in read_text(lexicon_path("usas")).splitlines()[1:]]
    rows = [row for row in rows if row[1] in PREFERRED and re.fullmatch(r"[A-Za-z][\w-]*", row[0])]
    found = {word: domain for domain, words in CORRECTIONS.items() for word in words.split()}
    for lemma, _, tags in sorted(rows, key=lambda r: (not r[0].islower(), PREFERRED.index(r[1]))):
        if domain := domain_of(tags):
            found.setdefault(lemma.lower(), domain)
    words = defaultdict(list)
    for word, domain in sorted(found.items()):
        words[domain].append(word)
    table = json.dumps({domain: " ".join(words[domain]) for domain in TAGS}, indent=0)
    (RESOURCES / "targets.json.gz").write_bytes(gzip.compress(table.encode(), mtime=0))


if __name__ == "__main__":
    main()
