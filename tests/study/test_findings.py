"""Mappings, units, keyness, time, a reference, and the stretches of one text."""

import random
import shutil
from pathlib import Path
from xml.etree import ElementTree

import fake_marks
import openpyxl
import pytest
from fake_marks import BY_FOLDER, read_csv, write_csv

import metaphor_allennlp
from metaphor_allennlp import MetaphorError, run_study
from metaphor_allennlp.core.marks.columns import COLUMNS, Column
from metaphor_allennlp.study.statistics import keyness

pytestmark = pytest.mark.filterwarnings("ignore::metaphor_allennlp.MetaphorWarning")

FILLER = "The law stands. "


def by(rows, key, **wanted):
    return {row[key]: row for row in rows if wanted.items() <= row.items()}


def test_mappings_by_hand(posts):
    texts = [
        "The market sailed. The budget attacked.",
        "The market sailed. The bank made it. Ember.",
    ]
    found = posts([{"text": text} for text in (*texts, "The economy attacks in law.")])
    rows = by(found.mappings, "mapping")
    assert list(rows) == [
        "ECONOMIC PROGRESS IS A JOURNEY",
        "ECONOMIC EFFORT IS WAR",
        "MANAGING MONEY IS WAR",
    ]
    first = found.mappings[0]
    assert (first["target"], first["source"]) == ("economy and business", "journey")
    assert (first["metaphors"], first["rate"], first["texts_with"]) == (2, 105.263, 2)
    assert (first["lemmas"], first["topics"]) == ("sail (2)", "market (2)")
    assert first["dispersion"] == round(5 / 19, 3) and first["share_with_none"] == round(1 / 5, 3)
    assert "general" not in {row["category"] for row in found.rates}
    assert found.metaphors[0]["in_context"] == "The market [[sailed]]."


def test_a_topic_of_ones_own(allennlp, study):
    output = allennlp("study", *BY_FOLDER, "-s", "out", "--topic", "CASH=Banks, budget,bank")[1]
    rows = [row for row in read_csv("out/mappings.csv") if row["target"] == "CASH"]
    text = " ".join(path.read_text() for path in Path("speeches/doves").iterdir())
    sailed = by(rows, "source", group="doves")["journey"]
    assert int(sailed["metaphors"]) == text.count("bank sailed") + text.count("budget sailed")
    assert "How CASH is spoken of:" in output
    assert "any of the words of SEA" in study(*BY_FOLDER, "--topic", "SEA=ocean")
    assert "needs a name and a list" in allennlp("study", "speeches", "-s", "x", "--topic", "A")[2]


def test_a_codebook_as_a_table_or_a_workbook(posts):
    rows = [
        ["Lemma", "POS", "Source", "Target", "Tone"],
        ["sail; drift", "verb", "Water", "", "calm"],
        ["attack", "", "none", "", ""],
        ["market", "", "", "TRADE", ""],
        ["", "", "", "", "angry, calm"],
    ]
    Path("book.csv").write_text("\n".join("\t".join(row) for row in rows))
    book = openpyxl.Workbook()
    for sheet, own in ((book.active, rows[1:3]), (book.create_sheet("more"), rows[3:])):
        for row in (rows[0], *own):
            sheet.append(row)
    book.save("book.xlsx")
    for name in ("book.csv", "book.xlsx"):
        found = posts([{"text": "The market sailed. The market attacked."}], codebook=name)
        assert [row["mapping"] for row in found.mappings] == ["TRADE IS WATER"]
        assert found.categories == {"tone": ["calm", "angry"]}
        assert [row["tone"] for row in found.metaphors] == ["calm", None]
    Path("book.csv").write_text("lemma,source\nsail,water\nsail,war\n")
    with pytest.raises(MetaphorError, match="book.csv, line 3: the source of 'sail' is 'war' here"):
        posts([{"text": "It sailed."}], codebook="book.csv")


def speakers(column):
    """Eight speakers in two groups. Three in one group, and one in the other, like to attack."""
    return [
        {column: f"s{who}", "side": "ab"[who % 2], "text": verb * 6 + FILLER * (10 + number)}
        for who in range(8)
        for verb in ["The bank attacked. " if who in (0, 1, 2, 4) else "The bank held. "]
        for number in range(8)
    ]


def test_a_speakers_habit_is_no_finding(posts):
    def findings(found):
        return {row["item"] for row in found.keyness if row["significant"]}

    found = posts(speakers("Speaker"), group_by="side")
    assert not findings(found) and "Each speaker is taken as independent (8 of" in repr(found)
    by_text = posts(speakers("president"), group_by="side", unit="text")
    assert "attack" in findings(by_text) and "Each text is taken as independent" in repr(by_text)
    assert any("give --unit president" in warning for warning in by_text.warnings)
    chosen = posts(speakers("president"), group_by="side")
    assert chosen.groups == found.groups and not any("--unit" in each for each in chosen.warnings)
    assert chosen.groups[0]["rate_high"] > by_text.groups[0]["rate_high"]
    assert "about that speaker alone" in repr(posts(speakers("speaker"), group_by="speaker"))
    with pytest.raises(MetaphorError, match="--unit: there is no column 'who'"):
        posts(speakers("speaker"), unit="who")


def test_keyness_tells_a_commoner_word_from_a_more_metaphorical_one(posts, monkeypatch):
    monkeypatch.setitem(fake_marks.KNOWN, "attack", (0.1, "VERB", 0, None, None))
    rows = [
        {"side": side, "text": "We attacked. " * a + "We attack. " * (9 - a) + "We sailed. " * s}
        for number in range(8)
        for side, a, s in (("a", 7 + number % 2, 8 + number % 3), ("b", 1, 1))
    ]
    for row in rows:
        row["text"] += "We stand. " * (25 - row["text"].count("."))
    found = by(posts(rows, group_by="side").keyness, "item", group="a", kind="lemma")
    attack, sail = found["attack"], found["sail"]
    assert (attack["uses"], attack["other_uses"], attack["differs"]) == (72, 72, "share")
    assert (attack["metaphorical_share"], attack["other_metaphorical_share"]) == (0.833, 0.111)
    assert (sail["metaphorical_share"], sail["differs"]) == (1, "frequency")
    assert attack["log_ratio"] == 2.907 and attack["log_likelihood"] == 45.01


def test_the_summary_leads_with_content_words_and_keeps_years_in_order(posts):
    rows = [
        {"year": year, "text": "The bank attacked in it. " * (count + n % 2) + FILLER * 20}
        for year, count in (("2000", 1), ("987", 9), ("1990", 1))
        for n in range(8)
    ]
    lines = repr(posts(rows, group_by="year")).splitlines()
    assert lines[0].split()[2:4] == ["content", "words"]
    assert [line.split()[0] for line in lines[1:4]] == ["987", "1990", "2000"]
    more = lines[lines.index("More in 987:") + 1 :]
    assert more[0].startswith("  attack, ") and not any(x.startswith("  in,") for x in more)


def test_among_many_groups_the_small_ones_are_not_tested(posts, monkeypatch):
    monkeypatch.setattr(keyness, "FEWEST_WORDS", 100)
    rows = [{"who": n // 3, "text": "It sailed. " * (30 if n < 3 else 1)} for n in range(75)]
    found = posts(rows, group_by="who")
    assert {row["group"] for row in found.keyness} == {"0"}
    assert any("24 groups of under 100 words are not tested" in each for each in found.warnings)


def test_a_new_column_is_counted_and_tested(posts, engine, monkeypatch):
    monkeypatch.setitem(COLUMNS, "mood", Column("mood", "text", "mood", "metaphors", keyness=True))
    tagged = engine.tagged
    engine.tagged = lambda words, explain: tagged(words, explain) | {"mood": ["dark"] * len(words)}
    found = posts(speakers("who"), group_by="side", folder="out")
    assert by(found.keyness, "kind")["mood"]["item"] == "dark"
    assert read_csv("out/metaphors.csv")[0]["mood"] == "dark"
    assert '"dark"' in Path("out/report.html").read_text("utf-8")


def test_a_trend_its_figures_and_its_methods(allennlp, monkeypatch, empty_cache):
    fake_marks.install(monkeypatch, figures=True)
    generator, rows = random.Random(0), []
    for n in range(20):
        counts = (round(3 * 4 ** (n / 19)), generator.randint(4, 7))
        text = "The bank attacked. " * counts[0] + "The school sailed. " * counts[1]
        text += "The bank grew. " * 20
        text += FILLER * (20 - sum(counts))
        rows.append({"date": f"{1950 + n}-01-01", "side": ["$a$", "<b>"][n % 2], "text": text})
    write_csv("posts.csv", [*rows, rows[0] | {"date": ""}])
    options = {"text_column": "text", "time": "Date", "group_by": "side", "count_copies": True}
    found = run_study("posts.csv", folder="out", **options)
    war, journey = (
        by(found.trends, "item")[k] for k in ("MANAGING MONEY IS WAR", "EDUCATION IS A JOURNEY")
    )
    assert war["significant"] and war["ratio_low"] < 4 < war["ratio_high"] < 8
    assert not journey["significant"] and journey["ratio_low"] < 1 < journey["ratio_high"]
    assert (
        "Rising:\n  MANAGING MONEY IS WAR" in repr(found)
        and "1 text with no Date" in found.warnings[0]
    )
    for name, words in {"time": "MANAGING MONEY IS WAR", "rates": "$a$", "mappings": "<b>"}.items():
        assert words in list(ElementTree.parse(f"out/figures/{name}.svg").getroot().itertext())
        assert Path(f"out/figures/{name}.png").read_bytes().startswith(b"\x89PNG")
    methods = Path("out/methods.txt").read_text("utf-8")
    assert "21 texts (2,520 words), in 2 groups by side" in methods
    assert "Holm 1979. A simple" in methods and "Cohen" not in methods


def test_one_text_against_a_reference(study):
    shutil.copy("speeches/hawks/h0.txt", "speeches/doves/copy.txt")
    found = run_study("speeches/hawks/h0.txt", reference="speeches/doves", folder="out")
    rows = by(found.reference, "item")
    assert (rows["all words"]["reference_texts"], rows["all words"]["reference_rate"]) == (
        6,
        282.828,
    )
    assert (rows["all words"]["percentile"], rows["ember"]["percentile"]) == (0, 100)
    assert rows["ember"]["p_adjusted"] is None and "a description, and no test" in repr(found)
    assert metaphor_allennlp.update_study("out").reference == found.reference
    group = run_study("speeches/hawks", reference="speeches/doves")
    assert by(group.reference, "item")["attack"]["significant"] == 1


def test_clusters_and_chains(posts, monkeypatch):
    for word in ("path", "road"):
        monkeypatch.setitem(fake_marks.KNOWN, word, (0.9, "NOUN", 0, "MOVEMENT", "journey"))
    dense = "We sailed a path, a road, and attacked an ember. " * 2
    found = posts([{"text": (FILLER * 30 + "It grew. ") * 3 + FILLER * 30 + dense + FILLER * 60}])
    (cluster,), (chain,) = found.clusters, found.chains
    assert (cluster["metaphors"], cluster["passage"]) == (10, dense[3:-2])
    assert (chain["source"], chain["sequence"]) == ("journey", ", ".join(["sail, path, road"] * 2))
    assert "Chains of one source:" in repr(found)
