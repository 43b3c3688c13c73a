"""Checks a model's sources and topics outside political text.

Usage: python benchmarks/mappings.py [MODEL]    scores it
       python benchmarks/mappings.py --sample   prints 200 of base's marks, and none of its values

`mappings_sample.tsv` has model-labelled answers for such a sample, from `base_distilled`. They were
written from the sentences alone. An answer may allow several families or topics, and `-` is none.
"""

import csv
import io
import random
import re
import sys
from collections import Counter
from pathlib import Path

import metaphor_allennlp
from metaphor_allennlp.core.corpora import downloads
from metaphor_allennlp.core.corpora.catalogue import CORPORA
from metaphor_allennlp.core.corpora.named import lexicon_path, read_sentences
from metaphor_allennlp.core.labels.domains import GENERAL_FAMILY
from metaphor_allennlp.core.text.decoding import read_text

SENTENCES, MARKS = 200, 50  # Of each genre.
# The source in a medical mapping's name, and the family that it stands for.
MEDICAL = {
    r"WAR\b|BATTLE|OPPONENTS": "war",
    r"JOURNEY|STEPS": "journey",
    r"MACHINE|MECHANICAL": "machine",
    r"A TEXT": "story",
    r"AGRICULTURE|SEEDS": "plant",
    r"DETECTIVE": "crime",
    r"IS UP": "up-down",
}
# The concepts that are held out of training, and the target domains that fit them.
POLITICS = ("politics", "government and the state")
CONCEPTS = {
    "Democracy": POLITICS,
    "Elections": POLITICS,
    "Poverty": ("money",),
    "Wealth": ("money",),
}


def marked(detector, rows):
    """Give the words of each row as the detector describes them."""
    texts = (" ".join(row.words) for row in rows)
    return [[word for each in text for word in each.records] for text in detector.pipe(texts)]


def sample(detector):
    rows = read_sentences("vua18/test")
    for genre in sorted({row.genre for row in rows}):
        draw = random.Random(1)
        chosen = [row for row in rows if row.genre == genre and len(row.words) > 7]
        chosen = draw.sample(chosen, min(SENTENCES * (1 + (genre == "conversation")), len(chosen)))
        marks = [
            (row, place)
            for row, words in zip(chosen, marked(detector, chosen), strict=True)
            for place, word in enumerate(words)
            if word.is_metaphor and word.values["is_content"]
            if word.values["domain_family"] != GENERAL_FAMILY
        ]
        for row, place in draw.sample(marks, MARKS):
            shown = [f"[{w}]" if n == place else w for n, w in enumerate(row.words)]
            print(row.id, place, " ".join(shown[max(0, place - 12) : place + 10]), sep="\t")


def show(name, right):
    print(f"{name}: {sum(right)} of {len(right)}, {100 * sum(right) / max(len(right), 1):.0f}%")


def check_sample(detector):
    rows = {row.id: row for row in read_sentences("vua18/test")}
    text = Path(__file__).with_name("mappings_sample.tsv").read_text("utf-8")
    answers = list(csv.DictReader(io.StringIO(text), delimiter="\t"))
    cases = []
    for answer, words in zip(
        answers, marked(detector, [rows[a["id"]] for a in answers]), strict=True
    ):
        place = int(answer["word"])
        if rows[answer["id"]].targets[place].label and words[place].is_metaphor:
            cases.append((answer, words, place, words[place].values))
    print(f"{len(cases)} of {len(answers)} are marked, and are metaphors by VUA's labels")
    for name, listed in (("all", (0, 1)), ("in the lexicon", (1,)), ("outside it", (0,))):
        chosen = [(a, v) for a, _, _, v in cases if bool(v["basic_meaning"]) in listed]
        show(f"family, {name}", [v["domain_family"] in a["families"].split() for a, v in chosen])
    show(
        "family, the first answer alone",
        [v["domain_family"] == a["families"].split()[0] for a, _, _, v in cases],
    )
    usual = Counter(f for a, *_ in cases for f in a["families"].split()).most_common(1)[0][0]
    show(f"family, always {usual}", [usual in a["families"].split() for a, *_ in cases])

    def is_right(answer, topic):
        words = rows[answer["id"]].words
        return topic in [None if n == "-" else words[int(n)] for n in answer["topics"].split()]

    def nearest_noun(words, place):
        nouns = [
            n for n, w in enumerate(words) if w.values["pos"] in ("NOUN", "PROPN") and n != place
        ]
        return words[min(nouns, key=lambda n: (abs(n - place), -n))].text if nouns else None

    show("topic", [is_right(a, v["topic"]) for a, _, _, v in cases])
    show("topic, the nearest noun", [is_right(a, nearest_noun(w, n)) for a, w, n, _ in cases])


def check_medical(detector):
    """No word is marked there, so a sentence is right if any of its metaphors has the family."""
    cases = []
    for row in csv.DictReader(io.StringIO(read_text(lexicon_path("medical")))):
        name = row["Metaphor"].replace("_", " ")
        family = next((each for words, each in MEDICAL.items() if re.search(words, name)), None)
        if family and row["GoldLabel"] == "yes":
            cases.append((row["Sentence"], family))
    found = [
        {word.values["domain_family"] for each in text for word in each.records}
        - {None, GENERAL_FAMILY}
        for text in detector.pipe(text for text, _ in cases)
    ]
    wanted = [family for _, family in cases]
    show("medical, the family is found", [a in b for a, b in zip(wanted, found, strict=True)])
    print(f"medical, families for a sentence: {sum(map(len, found)) / len(found):.1f}")
    usual = Counter(wanted).most_common(1)[0][0]
    show(f"medical, always {usual}", [family == usual for family in wanted])


def check_targets(detector):
    """Gordon et al. name each topic's concept. This counts the rows whose metaphor is marked."""
    rows = list(
        csv.DictReader(io.StringIO(read_text(downloads.fetch(CORPORA["gordon"].parts["dev"]))))
    )
    rows = [row for row in rows if row["Target CM"] in CONCEPTS]
    cases = []
    for row, text in zip(rows, detector.pipe(row["Sentence"] for row in rows), strict=True):
        words = [w for each in text for w in each.records if w.text in row["Source LM"].split()]
        if found := [w.values["target_domain"] for w in words if w.values["novelty"] is not None]:
            cases.append((found[0], CONCEPTS[row["Target CM"]]))
    show("target domain", [found in wanted for found, wanted in cases])
    usual = Counter(each for _, wanted in cases for each in wanted).most_common(1)[0][0]
    show(f"target domain, always {usual}", [usual in wanted for _, wanted in cases])


if __name__ == "__main__":
    if sys.argv[1:] == ["--sample"]:
        sample(metaphor_allennlp.load(pretokenized=True, language="en"))
    else:
        check_sample(metaphor_allennlp.load(*sys.argv[1:], pretokenized=True, language="en"))
        for check in (check_medical, check_targets):
            check(metaphor_allennlp.load(*sys.argv[1:], language="en"))
