"""Write topics.tagged: the topic of each metaphor in VUA's and LCC's training sets, from parses.

The shipped English models train on that file. This needs spaCy's `en_core_web_sm`, or the name or
folder of another English pipeline as its argument.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import spacy
from spacy.tokens import Doc, Token

from metaphor_allennlp.corpora import tagged
from metaphor_allennlp.corpora.named import read_sentences
from metaphor_allennlp.corpora.sentence import Sentence, Target, around_targets
from metaphor_allennlp.lexicons.targets import target_domains

CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
PREPOSITIONS = "on against to toward towards for between over in into with from".split()  # noqa: SIM905
RELATIONAL = re.compile(r".{3,}(al|ic|ary|ian|lear)")  # As in "economic" and "fiscal".
NOT_RELATIONAL = re.compile(
    "(gener|sever|speci|fundament|substanti|essenti|cruci|centr|critic|radic|initi|origin|potenti"
    "|gradu|norm|princip|addition|actu|typic|natur|tradition|individu)al"
    "|(dramat|specif|drast|bas)ic|(necess|prim|ordin|extraordin|tempor)ary"
)
PEOPLE = ("people", "family and relationships")
INSTITUTIONS = ("government and the state", "society and groups", "places and countries", "power")


def children(word: Token, *relations: str) -> list[Token]:
    return [child for child in word.children if child.dep_ in relations]


def is_personal(word: Token) -> bool:
    """Tell whether a word is a pronoun or a person, which say little of what is spoken of."""
    return word.pos_ == "PRON" or target_domains().get(word.lemma_.lower()) in PEOPLE


def is_agent(word: Token) -> bool:
    """Tell whether a word names something that acts in earnest, such as a person or a body."""
    domain = target_domains().get(word.lemma_.lower())
    return is_personal(word) or word.pos_ == "PROPN" or domain in INSTITUTIONS


def antecedent(word: Token) -> Token:
    if word.tag_ in ("WDT", "WP") and word.head.dep_ == "relcl":
        return word.head.head
    return word


def subject(verb: Token) -> list[Token]:
    """Find a verb's own subject, or the one that it shares with the clause above."""
    if own := children(verb, "nsubj", "nsubjpass"):
        return [antecedent(own[0])]
    if verb.dep_ in ("acl", "relcl"):
        return [verb.head]
    if verb.dep_ in ("xcomp", "conj", "advcl", "acomp", "attr", "oprd", "ccomp"):
        return children(verb.head, "dobj") * (verb.dep_ != "conj") or subject(verb.head)
    return subject(verb.head.head) if verb.dep_ == "pcomp" else []


def after(word: Token, prepositions: list[str]) -> list[Token]:
    links = [child for child in children(word, "prep", "agent") if child.lower_ in prepositions]
    return [antecedent(noun) for link in links for noun in children(link, "pobj", "pcomp")]


def candidates(word: Token) -> list[Token]:
    """List the words that a word may be about, the likeliest first."""
    if word.dep_ in ("amod", "compound", "nmod") or word.pos_ == "ADV":
        return [word.head]
    if word.pos_ == "ADJ":
        return candidates(word.head) if word.dep_ == "conj" else subject(word)
    if word.pos_ == "VERB":
        objects = [antecedent(each) for each in children(word, "dobj")]
        if word.dep_ == "relcl" and children(word, "nsubj") and not objects:
            objects = [word.head]
        shared = [each for verb in children(word, "conj") for each in children(verb, "dobj")]
        others = after(word, [*PREPOSITIONS, "by", "at", "through", "of"])
        subjects = subject(word)
        if subjects and children(word, "nsubj") and not is_agent(subjects[0]):
            return subjects + objects + others  # As in "inflation eats savings".
        return objects + subjects + others + shared * (not subjects)
    adjectives = [
        each
        for each in children(word, "amod")
        if RELATIONAL.fullmatch(each.lower_) and not NOT_RELATIONAL.fullmatch(each.lower_)
    ]
    owners = [each for each in children(word, "poss") if each.pos_ != "PRON"]
    said_of = subject(word) if word.dep_ in ("attr", "oprd") else []
    if word.dep_ == "pobj" and word.head.lower_ in ("as", "like"):
        said_of = children(word.head.head, "dobj") or subject(word.head.head)
    said_of += [word.head] * (word.dep_ == "appos")
    near = said_of + after(word, ["of"]) + children(word, "compound")[::-1] + adjectives[::-1]
    verb = word.head.head if word.dep_ == "pobj" else word.head
    further = after(word, PREPOSITIONS) + owners
    if word.dep_ in ("dobj", "pobj") and verb.pos_ in ("VERB", "AUX"):
        clause = children(verb, "dobj") + subject(verb) + after(verb, PREPOSITIONS)
        further += [each for each in clause if not is_personal(each)]
    return near + further


def topic(word: Token, metaphors: set[int], seen: tuple[Token, ...] = ()) -> Token | None:
    """Choose the first candidate that is no person. One that is a metaphor passes on its topic."""
    found = [each for each in candidates(word) if each not in (word, *seen) and not each.is_punct]
    for each in sorted(found, key=is_personal):
        if each.i in metaphors and each.pos_ != "PRON":
            if further := topic(each, metaphors, (*seen, word)):
                return further
        else:
            return each
    return found[0] if found and not seen else None


def with_topics(rows: list[Sentence], pipeline: spacy.Language) -> Iterator[Sentence]:
    parses = pipeline.pipe((Doc(pipeline.vocab, words=list(r.words)) for r in rows), batch_size=64)
    for row, parse in zip(rows, parses, strict=True):
        metaphors = {target.index for target in row.targets if target.label}
        targets = []
        for place in sorted(place for place in metaphors if parse[place].pos_ in CONTENT):
            found = topic(parse[place], metaphors)
            span = range(0) if found is None else range(found.i, found.i + 1)
            targets.append(Target(place, None, topic=span))
        yield replace(row, targets=tuple(targets))


def main(name: str = "en_core_web_sm") -> None:
    held_out = {row.words for part in ("dev", "test") for row in read_sentences(f"gordon/{part}")}
    lcc = [row for row in read_sentences("lcc-en/train") if row.words not in held_out]
    rows = read_sentences("vua18/train") + [around_targets(row, 12) for row in lcc]
    rows = [row for row in rows if any(target.label for target in row.targets)]
    labelled = with_topics(rows, spacy.load(name, exclude=["ner"]))
    tagged.write((row for row in labelled if row.targets), Path("topics.tagged"))


if __name__ == "__main__":
    main(*sys.argv[1:])
