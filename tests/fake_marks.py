"""A model that knows a few words, and speeches in which two parties use them differently."""

import csv
import json
import random
from pathlib import Path

from metaphor_allennlp.core.lexicons.norms import DIMENSIONS
from metaphor_allennlp.core.lexicons.source_lexicon import SourceLexicon
from metaphor_allennlp.detection import loading, values
from metaphor_allennlp.detection.engines.capabilities import Capabilities
from metaphor_allennlp.study.results import Study
from metaphor_allennlp.study.statistics import keyness

COLUMNS = ("scores", "pos", "novelty", "domain", "domain_family")
KNOWN = {
    "attacked": (0.9, "VERB", -0.5, "BATTLE", "war"),
    "attacks": (0.9, "VERB", -0.5, "BATTLE", "war"),
    "sailed": (0.8, "VERB", 0.2, "VEHICLE", "journey"),
    "ember": (0.7, "NOUN", 0.9, "FIRE", "fire"),
    "in": (0.6, "ADP", -0.9, "CONTAINER", "object"),
    "held": (0.49996, "VERB", -0.001, "OBJECT_HANDLING", "force"),
    "grew": (0.55, "VERB", -0.001, "PLANT", "plant"),
    "climbed": (0.9, "VERB", -0.6, "UPWARD_MOVEMENT", "up-down"),
    "made": (0.9, "VERB", -0.9, "GENERAL", "general"),
    "the": (0.01, "DET", 0.0, None, None),
}
OTHER = (0.1, "NOUN", 0.0, None, None)
OF_TOPICS = ("topic", "target_domain", "salience")
SALIENCE = {"grew": 0.6, "climbed": 0.2}
CHANCES = {}  # Of the source, where that is not 0.9.
TARGETS = {"budget": "money", "bank": "money", "school": "education", "plan": "plans and efforts"}
TARGETS |= dict.fromkeys(("market", "economy"), "economy and business")
TARGETS |= {"nation": "the nation", "farmer": "food and farming", "worker": "work"}
TARGETS |= {"city": "places and countries", "law": "law and crime"}
BY_FOLDER = ("speeches", "--group-by", "folder", "--sample-size", 40, "--count-copies")
NOUNS = ["budget", "school", "nation", "farmer", "worker", "plan", "market", "city", "law", "bank"]


class Engine:
    """Every word is about the word before it. With `bare`, it gives only scores."""

    def __init__(self, bare=False):
        self.columns = COLUMNS[:1] if bare else COLUMNS
        given = {name: ["en"] for name in (() if bare else [*COLUMNS[1:], *OF_TOPICS])}
        self.capabilities = Capabilities("en", ["en", "es", "ar"], {"mipvu": 0.5}, given)
        self.words_read, self.stops_after = 0, float("inf")

    def __call__(self, sentences, explain):
        if self.words_read > self.stops_after:
            raise KeyboardInterrupt
        self.words_read += sum(map(len, sentences))
        return [self.tagged(words, explain and len(self.columns) > 1) for words in sentences]

    def tagged(self, words, explain):
        rows = [KNOWN.get(word.lower(), OTHER) for word in words]
        found = {name: [row[n] for row in rows] for n, name in enumerate(self.columns)}
        if len(self.columns) > 1:
            found["topic"] = [None, *range(len(words) - 1)]
            found["target_domain"] = [None, *(TARGETS.get(word.lower()) for word in words[:-1])]
            found["salience"] = [SALIENCE.get(word.lower(), 0.9) for word in words]
            found["domain.chance"] = [CHANCES.get(word.lower(), 0.9) for word in words]
            found["target_domain.chance"] = [0.9] * len(words)
        if explain:
            found["basic"] = [dict.fromkeys(DIMENSIONS, len(word) / 2) for word in words]
            found["contextual"] = [dict.fromkeys(DIMENSIONS, -0.01) for _ in words]
        return found


def install(monkeypatch, bare=False, figures=False):
    """The sources are the engine's own. Figures take long to draw, so they are left out."""
    monkeypatch.setattr(values, "load_lexicon", lambda: SourceLexicon([]))
    if not figures:
        monkeypatch.setattr(Study, "figures", lambda _: {})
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


def groups(folder="out"):
    return {row["group"]: row for row in read_csv(f"{folder}/groups.csv")}


def record():
    return json.loads(Path("out/study.json").read_text())


def corrected(rows):
    """This checker finds "in" literal, and "held" a metaphor."""
    metaphors = ("attacked", "sailed", "ember", "grew", "held")
    return [row | {"label": str(int(row["word"] in metaphors))} for row in rows]
