"""What each release's study stored still opens, and gives the rates that it gave."""

import tarfile
from operator import itemgetter
from pathlib import Path
from types import SimpleNamespace

import pytest
from fake_marks import KNOWN, groups, read_csv, write_csv
from tiny import FIXTURES

import metaphor_allennlp
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.study.asking import questions

OPTIONS = ("--group-by", "folder", "--sample-size", 30, "-s", "out")
CORRECTED = ("checked_words", "checked_rate", "checked_rate_low", "precision", "recall")


def unpack(version):
    with tarfile.open(FIXTURES / "released" / version / "study.tar.gz") as archive:
        archive.extractall(filter="data")


@pytest.fixture
def study(allennlp, engine):
    """Runs a study beside 0.2's texts, saved marks, study folder and labels."""
    unpack("v2")

    def run(*arguments):
        status, _, messages = allennlp("study", *arguments, *OPTIONS)
        assert status == 0, messages
        return messages

    return run


@pytest.mark.parametrize("source", ["speeches", "marks.jsonl"])
@pytest.mark.parametrize("labels", ["checked-sample", "downloaded-labels"])
def test_labels_from_0_2_give_the_same_corrected_rates(study, source, labels):
    study(source, "--checked", f"{labels}.csv")
    for old in read_csv(f"{labels}-groups.csv"):
        new = groups()[old["group"]]
        assert [new[key] for key in CORRECTED] == [old[key] for key in CORRECTED]


@pytest.mark.filterwarnings("ignore::metaphor_allennlp.MetaphorWarning")
def test_a_sample_from_0_2_gives_its_rates_though_the_model_has_changed(study, monkeypatch):
    monkeypatch.setitem(KNOWN, "held", (0.9, *KNOWN["held"][1:]))
    before = [[row[key] for key in CORRECTED] for row in read_csv("checked-sample-groups.csv")]
    for arguments in (("speeches", "--checked", "checked-sample.csv"), ("out",)):
        assert "an earlier release's marks" in study(*arguments)
        assert [[row[key] for key in CORRECTED] for row in groups().values()] == before
    Path("out/version-1/words.csv").unlink()
    updated = metaphor_allennlp.update_study("out", save=False).groups
    assert [str(row["checked_rate"]) for row in updated] == [row[1] for row in before]

    study("speeches", "--checked", "checked-sample.csv")
    assert [[row[key] for key in CORRECTED] for row in groups().values()] == before


def test_saved_marks_from_0_2_give_the_same_rates(study, allennlp):
    before = groups()
    study("marks.jsonl")
    for key in ("words", "metaphors", "rate", "difference", "content_rate"):
        assert [row[key] for row in groups().values()] == [row[key] for row in before.values()]
    refused = allennlp("study", "verbs.jsonl", "speeches/hawks", *OPTIONS)
    assert "marked with --pos or --min-novelty" in refused[2]


def test_an_untouched_sample_from_0_2_corrects_nothing(study):
    write_csv("saved-again.csv", read_csv("out/sample.csv"))
    for name, *more in (("out/sample.csv", "--threshold", 0.7),) * 2 + (("saved-again.csv",),):
        assert "corrects nothing" in study("speeches", "--checked", name, *more)
        assert "precision" not in groups()["doves"]


def test_a_folder_from_0_2_keeps_its_files(study, allennlp):
    assert "run that study again with -s out" in allennlp("study", "out", "-s", "other")[2]
    before = {name: Path("out", name).read_bytes() for name in ("words.csv", "report.html")}
    assert "are kept in out/version-1" in study("speeches")
    assert before == {name: Path("out/version-1", name).read_bytes() for name in before}
    assert {row["label"] for row in read_csv("out/sample.csv")} == {""}


@pytest.mark.filterwarnings("ignore::metaphor_allennlp.MetaphorWarning")
@pytest.mark.parametrize("version", ["v3", "v4"])
def test_a_later_folder_gives_its_own_counts_and_rates_again(allennlp, version):
    unpack(version)
    before = {name: read_csv(f"out/{name}.csv") for name in ("groups", "mappings", "agreement")}
    metaphor_allennlp.update_study("out")
    metaphor_allennlp.update_study("out")  # From the folder as the first update stored it.
    for name, rows in before.items():
        kept = itemgetter(
            *(k for k in rows[0] if not k.endswith(("_low", "_high", "mapping", "kappa", "alpha")))
        )
        assert sorted(map(kept, read_csv(f"out/{name}.csv"))) == sorted(map(kept, rows))


@pytest.mark.filterwarnings("ignore::metaphor_allennlp.MetaphorWarning")
def test_a_language_models_answers_from_0_4_are_not_asked_for_again(allennlp, monkeypatch):
    # A request lists the source families, and these answers were given to a shorter list.
    merged = dict.fromkeys(("balance", "breaking", "burden", "strength"), "force")
    merged |= {"bond": "object", "container": "object", "barrier": "place"}
    merged |= {"weather": "nature", "protection": "war"}
    families = {domain: merged.get(each, each) for domain, each in domains.families().items()}
    monkeypatch.setattr(questions, "domains", SimpleNamespace(families=lambda: families))
    unpack("v4")
    Path("none.jsonl").touch()
    asked = metaphor_allennlp.ask("out", "stand-in", prompt="prompt.txt", read_batch="none.jsonl")
    assert len(asked.answers) == asked.candidates > 0
