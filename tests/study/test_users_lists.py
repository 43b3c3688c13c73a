"""The user's own words and times, as people and programs write them."""

from pathlib import Path

import pytest

from metaphor_allennlp import MetaphorError, run_study
from metaphor_allennlp.study.inputs.times import times_of

pytestmark = pytest.mark.filterwarnings("ignore::metaphor_allennlp.MetaphorWarning")

TEXT = "The nation attacked. The nations attacks. The bank sailed away. The bank sailed. It grew."


@pytest.fixture
def study(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(TEXT)
    return lambda **options: run_study("a.txt", **options)


@pytest.mark.parametrize("word", ["nation", "Nations", "nat*", "the nation"])
def test_a_topic_may_be_inflected_a_stem_or_a_phrase(study, word):
    assert [row["target"] for row in study(topics={"US": [word]}).metaphors[:3]] == [
        *("US", "US", "money")
    ]


def test_a_codebook_takes_the_closest_row_and_names_those_that_fit_nothing(study):
    rows = ["attacking,duel", "sail*,water", "sail away,flight", "*rew,size", "drown*,sea"]
    Path("book.csv").write_text("\n".join(["lemma,source", *rows, "bank sailed on,x"]))
    found = study(codebook="book.csv")
    assert [row["source"] for row in found.metaphors] == ["duel", "duel", "flight", "water", "size"]
    assert "these words of yours fit no metaphor or topic: bank sailed on, drown*" in found.warnings


def times(*cells):
    found = times_of(list(map(str, cells)), [{"when": cell} for cell in cells], "when")
    return found.round(2).tolist()


@pytest.mark.parametrize(
    ("cells", "years"),
    [
        ((1593561600, "1609459200.0", 1625097600000), [2020.5, 2021, 2021.5]),
        (("2020.1", "2020.10"), [2020, 2020.75]),
        (("2020.01", 2020.1), [2020, 2020.75]),
        (("2020.1", "2020.5"), [2020.1, 2020.5]),
        (("2020.10", "2020.25"), [2020.1, 2020.25]),
    ],
)
def test_seconds_since_1970_months_and_parts_of_a_year(cells, years):
    assert times(*cells) == years


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ((2020, 9999), "'9999', cannot be when it was written"),
        ((2020, "2999-12-31"), "cannot be when it was written"),
        ((2020.1, 2020.11), "2020.1 could be January or October"),
    ],
)
def test_a_time_that_is_unknown_or_unclear_is_refused(cells, message):
    with pytest.raises(MetaphorError, match=message):
        times(*cells)
