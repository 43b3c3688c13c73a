"""A model that knows a few words, and speeches in which two parties use them differently."""

import csv
import random
from pathlib import Path

from metaphor_allennlp import loading
from metaphor_allennlp.engines.capabilities import Capabilities
from metaphor_allennlp.lexicons.norms import DIMENSIONS
from metaphor_allennlp.study import keyness

COLUMNS = ("scores", "pos", "novelty", "domain", "domain_family")
KNOWN = {
    "attacked": (0.9, "VERB", -0.5, "BATTLE", "war"),
    "attacks": (0.9, "VERB", -0.5, "BATTLE", "war"),
    "sailed": (0.8, "VERB", 0.2, "VEHICLE", "journey"),
    "ember": (0.7, "NOUN", 0.9, "FIRE", "fire"),
    "in": (0.6, "ADP", -0.9, "CONTAINER", "object"),
    "held": (0.49996, "VERB", -0.001, "OBJECT_HANDLING", "force"),
    "grew": (0.55, "VERB", -0.001, "PLANT", "plant"),
    "the": (0.01, "DET", 0.0, None, None),
}
OTHER = (0.1, "NOUN", 0.0, None, None)
NOUNS = ["budget", "school", "nation", "farmer", "worker", "plan", "market", "city", "law", "bank"]


class Engine:
    """With `bare`, it gives only scores, as an older model does."""

    def __init__(self, bare=False):
        self.columns = COLUMNS[:1] if bare else COLUMNS
        values = {name: ["en"] for name in self.columns[1:]}
        self.capabilities = Capabilities("en", ["en", "es", "ar"], {"mipvu": 0.5}, values)
        self.words_read, self.stops_after = 0, float("inf")

    def __call__(self, sentences, explain):
        if self.words_read > self.stops_after:
            raise KeyboardInterrupt
        self.words_read += sum(map(len, sentences))
        return [self.tagged(words, explain and len(self.columns) > 1) for words in sentences]

    def tagged(self, words, explain):
        rows = [KNOWN.get(word.lower(), OTHER) for word in words]
        found = {name: [row[n] for row in rows] for n, name in enumerate(self.columns)}
        if explain:
            found["basic"] = [dict.fromkeys(DIMENSIONS, len(word) / 2) for word in words]
            found["contextual"] = [dict.fromkeys(DIMENSIONS, -0.01) for _ in words]
        return found


def install(monkeypatch, bare=False):
    engine = Engine(bare)
    monkeypatch.setattr(loading, "LoadedModel", lambda *_: engine)
    monkeypatch.setattr(keyness, "SHUFFLES", 500)
    return engine


def write_speeches(folder=Path("speeches"), each=6):
    """Hawks attack and doves sail. One hawk alone is fond of embers."""
    generator = random.Random(0)
    for party, verb in {"hawks": "attacked", "doves": "sailed"}.items():
        (folder / party).mkdir(parents=True)
        for number in range(each):
            verbs = [verb] * (6 + number % 3) + ["grew"] * (2 + number) + ["held"] * 5
            lines = [
                f"The {generator.choice(NOUNS)} {v} in the {generator.choice(NOUNS)}."
                for v in verbs
            ]
            embers = 30 if (party, number) == ("hawks", 0) else party == "hawks" and number < 3
            lines += ["It was an ember."] * embers
            (folder / party / f"{party[0]}{number}.txt").write_text(" ".join(lines))


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows, delimiter=",", above=""):
    with open(path, "w", encoding="utf-8", newline="") as file:
        file.write(above)
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
