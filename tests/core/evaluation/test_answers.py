"""`score` on a language model's answers, and its table of errors."""

import csv
import json
from pathlib import Path

import pytest

GOLD = [
    ("`` Prices did n't soar , '' she said .", [4]),
    ("Birds soar over the café .", []),
    ("Yeah .", []),
    ("Time flies in March , and in the house it rains .", [1, 2]),
    ("Yeah .", []),
    ("His grey mood lifted slowly that evening .", [1, 3]),
]
TAGGED = [
    "“Prices didn’t <m>soar</m>,” she said.",
    "Birds soar over the cafe",
    "Yeah.",
    "Time [[flies in]] March, and in the house it rains.",
    "Yeah.",
    "His <M>gray</M> mood <m>lifted</m> slowly that evening.",
]
LISTS = [["soar"], [], [], ["flies in"], [], ["grey", "lift"]]
PLAIN = [text for text, _ in GOLD]


def json_lines(**columns):
    rows = zip(*columns.values(), strict=True)
    return [json.dumps(dict(zip(columns, row, strict=True))) for row in rows]


@pytest.fixture
def score(allennlp):
    labels = [[int(n in marked) for n in range(len(text.split()))] for text, marked in GOLD]
    Path("gold.jsonl").write_text("\n".join(json_lines(sentence=PLAIN, labels=labels)))

    def run(lines, *options):
        Path("answers").write_text("\n".join(lines), encoding="utf-8")
        status, output, errors = allennlp(
            "score", "gold.jsonl", "answers", "--output-file", "out.json", *options
        )
        return errors if status else json.loads(Path("out.json").read_text()) | {"shown": output}

    return run


@pytest.mark.parametrize(
    "lines",
    [
        TAGGED,
        ["[[flies]] [[in]] March, and in the house it rains", *TAGGED[:3], *TAGGED[4:]],
        TAGGED[3:] + TAGGED[:2],  # In another order, and "Yeah" is answered once.
        ["```", *(f"{number}. {line}\n" for number, line in enumerate(TAGGED, 1)), "```"],
        json_lines(id=range(1, 7), answer=[f"Sure:\n{TAGGED[0]}\nAnything else?", *TAGGED[1:]]),
        json_lines(text=TAGGED),
        json_lines(sentence=PLAIN, metaphors=LISTS),
        json_lines(id=range(1, 7), metaphors=LISTS),
        [json.dumps([{"text": t, "metaphors": m} for t, m in zip(PLAIN, LISTS, strict=True)])],
        ["Sentence\tMetaphors", *map("{}\t{}".format, PLAIN, map(", ".join, LISTS))],
    ],
)
def test_answers_align_though_their_punctuation_has_changed(score, lines):
    found = score(lines)
    assert (found["f1"], found["metaphors"]) == (1, 5)
    assert found["answers"]["unaligned"] == found["answers"]["unused_lines"] == []


def test_what_cannot_be_aligned_is_literal_and_is_counted(score):
    found = score(["I cannot [[help]] with that.", *TAGGED[1:5]])
    assert (found["precision"], found["recall"]) == (1, 2 / 5)
    assert (found["answers"]["unaligned"], found["answers"]["unused_lines"]) == (["1", "6"], [1])
    assert "2 of 6 sentences have no answer that could be aligned" in found["shown"]


def test_listed_words_that_are_absent_or_recur_are_counted(score):
    found = score(json_lines(sentence=PLAIN, metaphors=[["rocket"], [], [], ["in"], [], []]))
    assert (found["precision"], found["recall"]) == (1 / 2, 1 / 5)
    assert (found["answers"]["words_not_found"], found["answers"]["words_repeated"]) == (1, 1)


def test_answers_beside_the_exported_labels_are_what_is_scored(allennlp, score):
    allennlp("data", "export", "gold.jsonl", "--output-file", "exported.jsonl")
    records = list(map(json.loads, Path("exported.jsonl").read_text().splitlines()))
    for key in ("answer", "metaphors"):
        nothing = [each | {key: each["sentence"] if key == "answer" else []} for each in records]
        assert score(map(json.dumps, nothing))["recall"] == 0
    assert score(PLAIN)["recall"] == 0


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["Other [[texts]] entirely."], "none of the answers fits"),
        (json_lines(sentence=PLAIN[:2], metaphors=[[], [3]]), "line 2: metaphors must be a list"),
        (json_lines(metaphors=[["soar"]]), "line 1: a list of metaphors needs its sentence"),
        (json_lines(words=[["Yeah", "."]], tags=[[0, 0]]), "missing"),
        (["Birds\t0", "soar\t1"], "missing"),
    ],
)
def test_other_files_are_not_scored_as_all_literal(score, lines, cause):
    assert cause in score(lines)


def test_errors_are_listed_by_lemma(score):
    lines = [PLAIN[0], "Birds [[soar]] over the café", TAGGED[3], "His [[grey]] mood lifted"]
    lines[-1] += " slowly that evening"
    assert "Saved 3 errors" in score(lines, "--errors-file", "errors.csv")["shown"]
    with open("errors.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(r["lemma"], r["error"], r["word"], r["lemma_uses"]) for r in rows] == [
        ("soar", "false negative", "soar", "2"),
        ("soar", "false positive", "soar", "2"),
        ("lift", "false negative", "lifted", "1"),
    ]
    assert (rows[2]["before"], rows[2]["after"]) == ("His grey mood", "slowly that evening .")
