"""Checks the source lexicon against MetaNet, ChainNet and LCC, with no model.

Usage: python benchmarks/source_lexicon.py

Each gives some words one or more families. The baseline always names the commonest of them.
Which of their classes stand for which of our families is model-labelled.
"""

import json
from collections import Counter, defaultdict

from metaphor_allennlp.core.corpora.named import lexicon_path, read_sentences
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.lexicons.source_lexicon import load_lexicon
from metaphor_allennlp.core.text.decoding import read_text
from metaphor_allennlp.core.text.languages import language_named

FRAMES = {
    "animal": "Animal, Bird, Fierce animal, Parasite, Pest, Blood-sucking creature",
    "balance": "Stable, Unstable, Being unstable",
    "barrier": "Barrier, Portals, Closing a portal",
    "body": "Body, Blood flow, Birth, Death, Human life cycle, Excess body weight, Restore to life",
    "bond": "Physical connection, Attach, Detach",
    "breaking": "Cut, Destroying",
    "building": "Building, Component of building, Physical structure, Dwelling place",
    "burden": "Burden, Remove burden",
    "captivity": "Restraints, Constructed Restraints, Constructed Confinement, Servitude, Tyranny",
    "cloth": "Textile, Wearable disguises",
    "container": "Resource container",
    "crime": "Crime, Theft, Punishment, Trespassing",
    "dirt": "Cleanliness, Impurity",
    "fire": "Fire, Heat, Extinguish",
    "food": "Food, Eating, Ingestion, Chewing, Hunger, Rich food, Starvation",
    "force": "Force-application, Impact, Object propulsion, Energy",
    "game": "Game, Gambling, Card game, Race, Competition, Competitive sport",
    "health": "Disease, Disease spread, Disease treatment, Physical affliction, Insanity, Cancer, "
    "Harm to living entity, Health treatment, Experience pain, Killing, Drugs",
    "holding": "Grasp, Gain possession",
    "journey": "Motion, Vehicle, Vehicular motion, Physical path, Forward motion, Backward motion, "
    "Self propelled motion, Guided motion, Pursue, Boat, Seafaring vehicle, Vehicular accident",
    "light": "Light source, Darkness, Lightness",
    "machine": "Machine, Instrument, Fixing",
    "nature": "Natural disaster, Geographic feature, Large geographic features",
    "object": "Deforming",
    "person": "Family, Parent, Person",
    "place": "Maze, Bounded region, Proximal, Distant, Edge",
    "plant": "Plants, Plant life cycle, Cultivation, Tending to plants",
    "protection": "Protecting",
    "seeing": "Seeing, Visual obstruction, Hiding",
    "size": "Size, Increase size, Decrease size, Quantity",
    "strength": "Physical strength",
    "supernatural": "Magic, Evil creature",
    "taste-touch": "Taste, Smell",
    "trade": "Money, Investment, Debt",
    "up-down": "Upward motion, Downward motion, Caused upward motion, Caused downward motion, "
    "Vertical position, Being at a Low Location, Being at a High Location",
    "war": "War, Physical combat, Attacking, Personal weapon, Weapons handling",
    "water": "Body of water, Fluid motion, Release liquid, Wet, Absorption",
    "weather": "Weather, Air motion",
}
# WordNet's classes of nouns, by number. Most others, such as artifacts, span many families.
CLASSES = {"05": "animal", "08": "body", "13": "food", "20": "plant", "21": "trade"}

Known = dict[str, set[str]]


def metanet() -> Known:
    families = {frame: family for family, names in FRAMES.items() for frame in names.split(", ")}
    known = defaultdict(set)
    for frame in map(json.loads, read_text(lexicon_path("metanet")).splitlines()):
        for unit in frame["lus"] if frame["frame"] in families else ():
            known[unit.partition(".")[0]].add(families[frame["frame"]])
    return known


def chainnet() -> Known:
    known = defaultdict(set)
    for link in json.loads(read_text(lexicon_path("chainnet")))["content"]:
        if family := CLASSES.get(link["from_sense"].split(":")[1]):
            known[link["wordform"]].add(family)
    return known


def lcc() -> Known:
    known = defaultdict(set)
    for row in read_sentences("lcc-source/dev"):
        if len(row.targets) == 1:
            lemma = language_named().lemma(row.words[row.targets[0].index].lower())
            known[lemma].add(domains.families()[row.domain])
    return known


if __name__ == "__main__":
    lexicon = load_lexicon().by_lemma
    print("| Check | Shared lemmas | First sense agrees | Any sense agrees | Baseline |")
    print("| --- | --- | --- | --- | --- |")
    for check in (metanet, chainnet, lcc):
        shared = {lemma: families for lemma, families in check().items() if lemma in lexicon}
        first = sum(lexicon[lemma][0].family in each for lemma, each in shared.items())
        some = sum(any(s.family in each for s in lexicon[lemma]) for lemma, each in shared.items())
        trivial = Counter(f for each in shared.values() for f in each).most_common(1)[0][1]
        shares = " | ".join(f"{100 * count / len(shared):.0f}" for count in (first, some, trivial))
        print(f"| {check.__name__} | {len(shared)} | {shares} |")
