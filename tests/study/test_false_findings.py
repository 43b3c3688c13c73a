"""Ordinary corpora that would give a false finding, beside ones that hold a true one."""

import random
from collections import Counter

import fake_marks
import numpy as np
import pytest
from fake_marks import NOUNS, corrected, read_csv, write_csv
from sklearn.metrics import cohen_kappa_score

from metaphor_allennlp import run_study

pytestmark = pytest.mark.filterwarnings("ignore::metaphor_allennlp.MetaphorWarning")

FOOTER = "Our bank attacked the old ways of the trade. Write to us at once for more of this news."


@pytest.fixture
def study(engine, tmp_path, monkeypatch):
    """Studies 60 posts on two sides. Each has what `said` gives, between words that never recur."""
    monkeypatch.chdir(tmp_path)
    generator = random.Random(0)

    def filler():
        return " ".join("".join(generator.choices("bcdfg", k=7)) for _ in range(9)).title() + "."

    def run(said, about=lambda n: {}, **options):
        rows = [
            {"side": "ab"[n // 30], "text": " ".join(f"{s} {filler()}" for s in ["Go.", *said(n)])}
            | about(n)
            for n in range(60)
        ]
        write_csv("posts.csv", rows)
        return run_study("posts.csv", text_column="text", **{"group_by": "side"} | options)

    return run


def findings(rows):
    return {row["item"]: row for row in rows if row["significant"] and row["z"] > 0}


def test_a_footer_counts_once_and_a_refrain_every_time(study):
    found = study(lambda n: [FOOTER] * (n < 30))
    assert not findings(found.keyness) and found.groups[0]["metaphors"] == 30
    assert any("in 29 texts repeat" in each for each in found.warnings)
    assert "attack" in findings(study(lambda n: [FOOTER] * (n < 30), count_copies=True).keyness)
    assert not study(lambda n: [FOOTER] * 9 * (n == 0)).corpus.is_copy.any()
    edited = study(lambda n: [f"RT {NOUNS[n % 10]}: {FOOTER}"] * (n < 30))
    assert not findings(edited.keyness)


@pytest.mark.parametrize(
    "said", ["RT @user{n}: The bank attacked our old town.", "Our bank attacked them."]
)
def test_a_short_repost_or_slogan_counts_once(study, said):
    def posts(n):
        return [said.format(n=n)] * (n < 30)

    found = study(posts)
    assert not findings(found.keyness)
    assert any("commonest is" in each and "bank attacked" in each for each in found.warnings)
    assert "attack" in findings(study(posts, count_copies=True).keyness)


def test_the_words_that_complete_a_prompt_are_no_copy(study):
    def answer(n):
        return [
            f"To me it felt as if the old {NOUNS[n % 10]} {'attacked' if n < 30 else 'sat'} x{n}."
        ]

    found = study(answer)
    attacks = np.array(found.corpus.coded("lemma")[0])[found.corpus.coded("lemma")[1]] == "attack"
    assert (attacks & ~found.corpus.is_copy).sum() == 10  # One for each different answer.


def test_a_column_that_bundles_the_texts_is_the_unit(study):
    def said(n):
        return ["The bank attacked."] * 4 * (n // 6 in (0, 1, 2, 5))

    def about(n):
        return {"who": f"p{(n + (n == 29)) // 6}", "day": n % 7, "year": 1900 + n}

    found = study(said, about)
    assert found.units.name == "who" and not findings(found.keyness)
    assert "attack" in findings(study(said, about, unit="text").keyness)
    alone = study(said, about, group_by=None, time="year")
    by_year = study(said, about, group_by="year", time="year", unit="who")
    assert alone.units.name == "who" and by_year.trends == alone.trends != []


def test_speaking_more_of_a_target_is_no_key_mapping(study):
    both = ["The bank attacked.", "The bank sailed."]
    more = findings(study(lambda n: both * (3 if n < 30 else 1) + ["No."] * 4 * (n >= 30)).keyness)
    assert "money" in more and "MANAGING MONEY IS WAR" not in more
    framed = findings(study(lambda n: both + [both[n // 30]] * 2).keyness)["MANAGING MONEY IS WAR"]
    assert (framed["share_of_target"], framed["other_share_of_target"]) == (0.75, 0.25)


def test_a_finding_says_whether_it_survives_without_its_commonest_lemmas(study, monkeypatch):
    verbs = ["fought", "besieged", "stormed", "raided"]
    for verb in verbs:
        monkeypatch.setitem(fake_marks.KNOWN, verb, fake_marks.KNOWN["attacked"])

    def said(n):
        return [f"It {verb if n < 30 or n % 5 == 0 else 'is'}." for verb in (*verbs, "sailed")]

    found = study(said, lambda n: {"year": 2000 - n}, time="year", unit="text")
    for rows in (found.keyness, found.trends):
        assert [findings(rows)[name]["survives"] for name in ("war", "journey")] == [1, 0]
    assert "not significant without its two commonest lemmas" in repr(found)


def test_every_count_of_a_mapping_can_be_had_from_the_lines(study):
    found = study(lambda n: ["The bank sailed attacked in."], topics={"X": ["sail"]}, folder="out")
    lines = Counter(row["mapping"] for row in found.metaphors)
    assert lines == {"MANAGING MONEY IS A JOURNEY": 60, "X IS WAR": 60}
    first, second, *_ = read_csv("out/metaphors.csv")
    write_csv("mine.csv", [first | {"label": "1"}, second | {"label": "0"}])
    checked = [row for row in run_study("out", checked="mine.csv").words if row["checked"]]
    assert [(row["word"], row["label"]) for row in checked] == [
        *(("sailed", 1), ("attacked", 0), ("in", 1))
    ]


def test_kappa_is_that_of_the_texts_and_not_of_the_sample(study):
    found = study(lambda n: ["The bank attacked.", "It held."][: 1 + n % 2], folder="out")
    rows = corrected(read_csv("out/sample.csv"))
    others = [row | {"label": str(int(row["word"] == "attacked"))} for row in rows]
    write_csv("ann.csv", rows)
    write_csv("bo.csv", others)
    (row,) = run_study("out", checked=["ann.csv", "bo.csv"]).agreement
    strata = [(each["group"], each["word"] == "attacked") for each in rows]
    sizes = Counter((each["group"], each["word"] == "attacked") for each in found.words)
    weights = [sizes[each] / strata.count(each) for each in strata]
    answers = [[each["label"] for each in own] for own in (rows, others)]
    wanted = cohen_kappa_score(*answers, sample_weight=weights)
    assert row["kappa"] == round(wanted, 3) < round(cohen_kappa_score(*answers), 3)
