"""Write swaps.tagged: VUA's training sentences, with a word swapped for a rarer neighbour.

The neighbour is the nearest word in GloVe that has the same ending and that VUA lacks. It takes the
label of the word that it replaces. Literal names of physical things are swapped too, since rarity
would otherwise mean metaphor. Other literal words seldom stay literal when they are swapped.
"""

import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy

from metaphor_allennlp.corpora import tagged
from metaphor_allennlp.corpora.domains import GENERAL
from metaphor_allennlp.corpora.named import lexicon_path, read_sentences
from metaphor_allennlp.corpora.sentence import Sentence, Target, around_targets
from metaphor_allennlp.lexicons.sources import load_lexicon
from metaphor_allennlp.lexicons.targets import is_physical
from metaphor_allennlp.text.decoding import read_text
from metaphor_allennlp.text.languages import language_named

USES = 2  # Of each form, with each label.
COUNT = 900  # Of each label.
LEAST_COSINE = 0.6


def kind(word: str, tag: str) -> tuple[str, str, str] | None:
    """Give a word's tag, ending and source family, if the lexicon has it with that tag."""
    senses = load_lexicon().by_lemma.get(language_named().lemma(word, tag), [])
    sense = next((each for each in senses if each.pos == tag and each.domain != GENERAL), None)
    ending = re.search(r"(ing|ed|s)?$", word)[0] if sense and word != sense.lemma else ""
    is_regular = sense and (ending or word == sense.lemma)
    return (tag, ending, sense.family) if sense and is_regular else None


def main() -> None:
    rows = read_sentences("vua18/train")
    seen = {word.lower() for row in rows for word in row.words}
    lines = (line.split(" ") for line in read_text(lexicon_path("glove-6b-50d")).splitlines())
    vectors = {word: numpy.array(rest, float) for word, *rest in lines if word.isalpha()}
    vectors = {word: each / numpy.linalg.norm(each) for word, each in vectors.items()}
    rare = defaultdict(list)
    for word in sorted(vectors.keys() - seen):
        for tag in ("NOUN", "VERB", "ADJ"):
            rare[kind(word, tag)].append(word)
    del rare[None]

    uses = [(row, target) for row in rows for target in row.targets]
    random.Random(0).shuffle(uses)
    counts: Counter[object] = Counter()
    swapped = []
    for row, target in uses:
        word, label = row.words[target.index], target.label
        if word not in vectors or counts[word, label] == USES or counts[label] == COUNT:
            continue
        if not (label or (target.pos == "NOUN" and is_physical(language_named().lemma(word)))):
            continue
        cosines = {w: vectors[w] @ vectors[word] for w in rare.get(kind(word, target.pos), ())}
        near = [w for w in cosines if cosines[w] >= LEAST_COSINE and counts[w, label] < USES]
        if near:
            other = max(near, key=cosines.__getitem__)
            counts.update([(word, label), (other, label), label])
            words = (*row.words[: target.index], other, *row.words[target.index + 1 :])
            swapped.append(around_targets(Sentence(words, (Target(target.index, label),)), 8))
    tagged.write(swapped, Path("swaps.tagged"))


if __name__ == "__main__":
    main()
