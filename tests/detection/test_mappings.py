"""Sources, topics, types and expressions, worked out from columns that each test writes."""

import csv
from collections import Counter
from itertools import product

import pytest

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.labels.mapping_names import OWN_SOURCES, mapping_name, target_names
from metaphor_allennlp.core.lexicons.source_lexicon import family_names, load_lexicon
from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.segmenting import join_words
from metaphor_allennlp.detection.engines.capabilities import Capabilities
from metaphor_allennlp.detection.expressions import expressions
from metaphor_allennlp.detection.values import word_values
from metaphor_allennlp.study.coding.codebook import plain_name

TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "d": "DET", "p": "ADP", "r": "PRON", "x": "PART"}
TAGS |= {"c": "CCONJ", ".": "PUNCT"}


def described(text, tags, domain="GAME", types=None, lexicon=None, weighs=False):
    """`*` marks a word. `tags` has a letter for each."""
    words = text.replace("*", "").split()
    columns = {
        "pos": [TAGS[letter] for letter in tags],
        "domain": [domain] * len(words),
        "domain_family": [domains.families()[domain]] * len(words),
        "metaphor_type": [(types or {}).get(word, "other") for word in words],
    }
    marks, english = [word.startswith("*") for word in text.split()], language_named()
    capabilities = Capabilities("en", ["en"], {"broad": 0.5}, {}, weighs)
    segment = join_words(words, english)
    values, spans = word_values(segment, english, columns, marks, capabilities, lexicon)
    found = {
        name: {word: value for word, value in zip(words, column, strict=True) if value is not None}
        for name, column in values.items()
    }
    return found | {"expression": [" ".join(words[a:b]) for a, b in spans["expression"]]}


def test_the_lexicon_gives_the_source_and_the_model_covers_other_words():
    found = described("*growth *makes *freedom *checkmate rivals", "nvnvn")
    assert found["domain_family"] == {
        **{"growth": "plant", "makes": "general", "freedom": "general", "checkmate": "game"}
    }
    assert list(found["basic_meaning"]) == ["growth", "makes", "freedom"]


@pytest.mark.parametrize(("domain", "family"), [("WAR", "war"), ("GAME", "game"), ("FOOD", "game")])
def test_the_model_chooses_only_among_the_senses_of_a_word(domain, family):
    assert described("we *win", "rv", domain=domain)["domain_family"] == {"win": family}


def test_a_sense_goes_with_the_part_of_speech_and_a_participle_with_its_verb():
    assert described("a *light tax", "dan")["domain"] == {"light": "PHYSICAL_BURDEN"}
    assert described("a *light", "dn")["domain"] == {"light": "LIGHT"}
    assert described("a *crumbling tax", "dan")["domain"] == {"crumbling": "BUILDING"}


def test_the_shipped_lexicon_is_whole_and_consistent():
    senses = [sense for each in load_lexicon().by_lemma.values() for sense in each]
    assert len({sense.lemma for sense in senses}) >= 2500
    assert all(s.basic_meaning and domains.families()[s.domain] == s.family for s in senses)
    assert set(Counter(sense.family for sense in senses)) == {*family_names(), "general"}


def test_a_users_rows_replace_those_of_the_lexicon(tmp_path):
    (path := tmp_path / "mine.csv").write_text(
        "My sources\n\nLemma;POS;Family;Domain\nGrowth;;Body;\nlight;adjective;;physical harm\n"
    )
    found = described("*growth , *light tax , *light", "n.an.n", lexicon=load_lexicon(path))
    assert found["domain_family"] == {"growth": "body", "light": "light"}
    assert described("*light tax", "an", lexicon=load_lexicon(path))["domain_family"] == {
        "light": "health"
    }
    assert described("*growth", "n")["domain_family"] == {"growth": "plant"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word,source\ngrowth,body", "header with lemma and family"),
        ("lemma,pos,family\ngrowth,nuon,body", "2: the part of speech"),
        ("lemma,domain\ngrowth,plantt", "2: growth has no family; did you mean the domain PLANT"),
        ("lemma,family\nred tape,cloth", "2: the lemma must be one word"),
    ],
)
def test_a_bad_lexicon_is_refused_with_its_line(tmp_path, text, cause):
    (path := tmp_path / "mine.csv").write_text(text)
    with pytest.raises(MetaphorError, match=cause):
        load_lexicon(path)


def test_a_model_that_weighs_the_lexicon_gives_way_only_to_a_users_rows(tmp_path):
    found = described("*growth *wins", "nv", weighs=True)
    assert found["domain_family"] == {"growth": "game", "wins": "game"}
    assert list(found["basic_meaning"]) == ["wins"]  # No sense of "growth" is a game.
    (path := tmp_path / "mine.csv").write_text("lemma,family\ngrowth,body")
    own = described("*growth *path", "nn", lexicon=load_lexicon(path), weighs=True)
    assert own["domain_family"] == {"growth": "body", "path": "game"}


def test_sight_is_a_family_apart_from_light():
    assert described("*see *bright *vision", "van")["domain_family"] == {
        **{"see": "seeing", "bright": "light", "vision": "seeing"}
    }


@pytest.mark.parametrize(
    ("marks", "joined", "expected"),
    [
        ("01001", "00111", [(1, 5)]),
        ("0110", "0000", [(1, 2), (2, 3)]),
        ("0010", "1110", [(0, 3)]),
        ("0001", "0110", [(3, 4)]),
        ("01101", "", [(1, 3), (4, 5)]),
    ],
)
def test_an_expression_is_a_run_of_joined_words_that_holds_a_mark(marks, joined, expected):
    assert expressions(*([each == "1" for each in text] for text in (marks, joined))) == expected


@pytest.mark.parametrize(
    ("target", "source", "name"),
    [
        ("the nation", "building", "THE NATION IS A BUILDING"),
        ("people", "war", "A PERSON IS A FIGHTER"),
        ("politics", "war", "POLITICS IS WAR"),
        ("money", "burden", "COSTS ARE A BURDEN"),
        ("economy and business", "forward movement", "THE ECONOMY IS MOVING FORWARD"),
        ("Migrants", "water", "MIGRANTS ARE WATER"),
        ("BREXIT", "my burden", "BREXIT IS MY BURDEN"),
    ],
)
def test_a_mapping_reads_as_english(target, source, name):
    assert mapping_name(target, source) == name


@pytest.mark.parametrize("sources", [family_names(), list(map(plain_name, domains.families()))])
def test_no_two_mappings_share_a_name(sources):
    names = [mapping_name(target, source) for target in target_names() for source in sources]
    assert len(set(names)) == len(names) and len(target_names()) == 43


def test_the_tables_of_names_and_basic_meanings_use_known_domains():
    named = list(csv.DictReader((RESOURCES / "mapping_names.csv").read_text("utf-8").splitlines()))
    pairs = {(row["target"], row["source"]) for row in named}
    assert len(pairs) == len(named) and pairs <= set(product(target_names(), family_names()))
    assert not pairs & set(OWN_SOURCES.items())
    senses = [sense for each in load_lexicon().by_lemma.values() for sense in each]
    assert all(domains.families()[sense.domain] == sense.family for sense in senses)


def test_a_simile_is_direct_and_its_signal_needs_it():
    types = {"like": "signal", "wolf": "direct"}
    found = described("debt *grew like a *wolf", "nvpdn", types=types)
    assert found["metaphor_type"] == {"grew": "indirect", "like": "signal", "wolf": "direct"}
    assert described("dogs howl like a wolf", "nvpdn", types=types)["metaphor_type"] == {}
