"""Sources, topics, types and expressions, worked out from columns that each test writes."""

from collections import Counter

import pytest

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.lexicons.source_lexicon import family_names, load_lexicon
from metaphor_allennlp.core.lexicons.targets import target_names
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.segmenting import join_words
from metaphor_allennlp.detection.engines.capabilities import Capabilities
from metaphor_allennlp.detection.values import word_values

TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "d": "DET", "p": "ADP", "r": "PRON", "x": "PART"}
TAGS |= {"c": "CCONJ", ".": "PUNCT"}


def described(text, tags, pointers=None, domain="GAME", types=None, lexicon=None):
    """`*` marks a word. `tags` has a letter for each, and `pointers` are by word."""
    words = text.replace("*", "").split()
    columns = {
        "pos": [TAGS[letter] for letter in tags],
        "domain": [domain] * len(words),
        "domain_family": [domains.families()[domain]] * len(words),
        "topic": [words.index(pointers[w]) if w in (pointers or {}) else None for w in words],
        "metaphor_type": [(types or {}).get(word, "other") for word in words],
    }
    marks, english = [word.startswith("*") for word in text.split()], language_named()
    capabilities = Capabilities("en", ["en"], {"broad": 0.5}, {})
    segment = join_words(words, english)
    values, spans = word_values(segment, english, columns, marks, capabilities, lexicon)
    found = {
        name: {word: value for word, value in zip(words, column, strict=True) if value is not None}
        for name, column in values.items()
    }
    found["topic"] = {word: words[place] for word, place in found["topic"].items()}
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
    assert 35 <= len(target_names()) <= 45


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


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("the *torch has been *passed", "dnvvv", ["torch has been passed"]),
        ("*pass the *bright *torch", "vdan", ["pass the bright torch"]),
        ("a *cold *war *fell *to dust", "danvpn", ["cold war", "fell to"]),
        ("we *took a *step", "rvdn", ["took a step"]),
        ("they *picked it up *in May", "rvrxpn", ["picked it up", "in"]),
        ("the *tip of the iceberg", "dnpdn", ["tip of the iceberg"]),
        ("hope *lost its way", "nvrn", ["lost its way"]),
        ("*sow doubt to *reap votes", "vnxvn", ["sow doubt to reap"]),
        ("*strong *growth", "an", ["strong", "growth"]),
        ("prices *rose and wages *fell", "nvcnv", ["rose", "fell"]),
        ("it *burns , *burns", "rv.v", ["burns", "burns"]),
    ],
)
def test_the_words_of_one_metaphor_are_one_expression(text, tags, expected):
    assert described(text, tags)["expression"] == expected


def test_a_topic_is_never_a_word_of_the_source_and_a_pronoun_has_no_domain():
    found = described("*storms of war *rage", "npnv", {"rage": "storms", "storms": "war"})
    assert found["topic"] == {"storms": "war", "rage": "war"}
    assert found["target_domain"] == dict.fromkeys(("storms", "rage"), "war and defence")
    circle = described("the *torch was *passed", "dnvv", {"passed": "torch", "torch": "passed"})
    assert circle["topic"] == {}
    found = described("it *sank , economy grew", "rv.nv", {"sank": "it", "grew": "economy"})
    assert (found["topic"], found["target_domain"]) == ({"sank": "it"}, {})


def test_a_simile_is_direct_and_its_signal_needs_it():
    types = {"like": "signal", "wolf": "direct"}
    found = described("debt *grew like a *wolf", "nvpdn", types=types)
    assert found["metaphor_type"] == {"grew": "indirect", "like": "signal", "wolf": "direct"}
    assert found["expression"] == ["grew", "like a wolf"]
    assert described("dogs howl like a wolf", "nvpdn", types=types)["metaphor_type"] == {}
