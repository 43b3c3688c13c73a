"""People's labels and codes: how they are read, what they change, and that none is lost."""

from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from fake_marks import BY_FOLDER, corrected, groups, read_csv, write_csv

import metaphor_allennlp
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.study import labels

TRUE_RATE = "166.67"  # Of the doves, by the checker of `corrected`.


@pytest.fixture
def sample(study):
    study(*BY_FOLDER)
    return read_csv("out/sample.csv")


def check(study, rows, *more, name="mine.csv"):
    write_csv(name, rows)
    return study(*BY_FOLDER, "--checked", name, *more)


def test_the_sample_comes_empty_and_an_untouched_one_corrects_nothing(study, sample):
    assert len(sample) == 80 and {row["label"] for row in sample} == {""}
    before = groups()
    assert "corrects nothing" in study(*BY_FOLDER, "--checked", "out/sample.csv")
    assert groups() == before


def test_only_the_rows_that_were_filled_count(study, sample):
    check(study, corrected(sample[:50]) + sample[50:])
    left_in = groups()
    assert sum(int(row["checked_words"]) for row in left_in.values()) == 50
    check(study, corrected(sample[:50]))
    assert groups() == left_in and left_in["doves"]["checked_rate"]
    assert read_csv("out/sample.csv") == sample  # So a second coder does not see these labels.


def test_rows_that_were_chosen_by_sorting_are_no_random_sample(study, sample):
    rows = sorted(sample, key=lambda row: row["word"])
    messages = check(study, corrected(rows[:30]) + rows[30:])
    assert "no random sample" in messages and "no corrected rate for doves, hawks" in messages
    assert {row["checked_rate"] for row in groups().values()} == {""}


def test_a_checked_sample_as_people_save_it(study, sample):
    rows = corrected(sample)
    check(study, rows)
    expected = groups()
    own = [(row["word"], int(row["label"])) for row in rows if row["group"] == "doves"]
    marked = [label for word, label in own if word in ("in", "grew", "sailed")]
    missed = sum(word == "held" for word, _ in own) / (40 - len(marked))
    by_hand = 1000 * (168 * sum(marked) / len(marked) + 426 * missed) / 594
    assert float(expected["doves"]["checked_rate"]) == pytest.approx(by_hand, abs=0.01)

    typed = [row | {"label": ["No", "YES"][int(row["label"])]} for row in reversed(rows)]
    write_csv("typed.csv", [{k.upper(): v for k, v in r.items()} for r in typed], ";", "Mine\n\n")
    book = openpyxl.Workbook()
    for cells in (rows[0], *(row.values() for row in rows)):
        book.active.append([int(cell) if cell.isdigit() else cell for cell in cells])
    book.save("book.xlsx")
    for name in ("typed.csv", "book.xlsx"):
        study(Path("speeches").resolve(), *BY_FOLDER[1:], "--checked", name, folder="other")
        assert groups("other") == expected and len(read_sentences(name)) == 80


def test_checking_every_word_gives_the_true_rate(study, sample):
    check(study, [row | {"coder": "ann"} for row in corrected(read_csv("out/words.csv"))])
    doves = groups()["doves"]
    assert {doves[f"checked_rate{end}"] for end in ("", "_low", "_high")} == {TRUE_RATE}
    assert (doves["precision"], doves["recall"]) == ("0.411", "0.697")
    assert (doves["rate"], doves["checked_metaphors"]) == (TRUE_RATE, doves["metaphors"])


def test_in_a_table_that_came_with_labels_only_the_changes_count(study, sample):
    rows = read_csv("out/words.csv")
    assert "only the 0 rows that you changed" in check(study, rows)
    assert "checked_rate" not in groups()["doves"]
    check(study, corrected(rows))
    assert groups()["doves"]["rate"] == TRUE_RATE and "checked_rate" not in groups()["doves"]
    held = next(row for row in read_csv("out/words.csv") if row["word"] == "held")
    assert (held["label"], held["checked"], held["domain_family"]) == ("1", "1", "holding")


def test_words_that_the_reader_chose_do_not_bias_the_corrected_rate(study, sample):
    rows = corrected(sample)
    check(study, rows)
    expected = groups()["doves"]
    chosen = [row for row in corrected(read_csv("out/words.csv")) if row["word"] == "held"]
    more = [{key: row.get(key, "") for key in rows[0]} for row in chosen]
    assert "from outside this study's random" in check(study, rows + more)
    assert groups()["doves"]["checked_rate"] == expected["checked_rate"]
    assert int(groups()["doves"]["metaphors"]) > int(expected["metaphors"])


def test_every_candidate_can_be_checked_and_coded_in_metaphors_csv(study, sample):
    rows = read_csv("out/metaphors.csv")
    for row in rows:
        row["stance"] = "hostile" if row["word"] == "attacked" else ""
        if row["word"] == "ember":
            row["label"] = "0"
        if row["word"] == "sailed":
            row |= {"source": "Water", "target": "LIFE"}
    check(study, rows)
    assert "ember" not in {row["word"] for row in read_csv("out/metaphors.csv")}
    life = next(row for row in read_csv("out/mappings.csv") if row["target"] == "LIFE")
    assert (life["source"], life["metaphors"], life["checked_metaphors"]) == ("water", "42", "42")
    stance = {r["group"]: r["metaphors"] for r in read_csv("out/rates.csv") if r["by"] == "stance"}
    assert stance["doves"] == "0" and stance["hawks"] == "42"  # Not the "in" after each.


def test_two_coders_and_their_agreement(study, sample):
    ann, bo = corrected(sample), corrected(sample[:60])
    for row in bo[:4]:
        row["label"] = str(1 - int(row["label"]))
    write_csv("ann.csv", ann[10:] + ann[:4])
    write_csv("bo.csv", bo)
    both = (*BY_FOLDER, "--checked", "ann.csv", "--checked", "bo.csv")
    study(*both)
    (row,) = read_csv("out/agreement.csv")
    assert (row["coders"], row["shared_words"], row["agreement"]) == ("ann, bo", "54", "0.926")
    assert 0.6 < float(row["kappa"]) < 0.9
    assert sum(int(each["checked_words"]) for each in groups().values()) == 80

    open_cases = read_csv("out/disagreements.csv")
    assert len(open_cases) == 4 and open_cases[0]["answers"].startswith("label: ann ")
    write_csv("settled.csv", corrected(open_cases))
    study(*both, "--checked", "settled.csv")
    settled = groups()
    assert not Path("out/disagreements.csv").exists() and read_csv("out/agreement.csv") == [row]
    check(study, ann)
    assert groups() == settled


def test_an_edit_keeps_the_labels_of_the_other_sentences(study, sample):
    check(study, rows := corrected(sample))
    lost = next(row for row in rows if row["word"] == "sailed")
    path, sentence = Path(lost["file"]), lost["sentence"]
    path.write_text("A new line.\r\n\r\n" + path.read_text().replace(sentence, "It was cut."))
    changed = [row for row in rows if (row["file"], row["sentence"]) == (lost["file"], sentence)]
    assert "fit no word" in study(*BY_FOLDER, "--checked", "mine.csv")
    unmatched = read_csv("out/unmatched-labels.csv")
    assert sorted(row["start"] for row in unmatched) == sorted(row["start"] for row in changed)
    assert sum(row["checked"] == "1" for row in read_csv("out/words.csv")) == 80 - len(changed)
    assert sum(int(row["checked_words"]) for row in groups().values()) > 60


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": "maybe"}, "'maybe' is not a label"),
        ({"start": "one"}, "the start 'one' is not a whole number"),
        (None, "line 2 gives this word another label"),
    ],
)
def test_a_bad_checked_file(allennlp, sample, change, message):
    first, second, *_ = corrected(sample)
    other = first | {"label": str(1 - int(first["label"]))}
    write_csv("bad.csv", [first, second | change if change else other])
    status, _, messages = allennlp("study", *BY_FOLDER, "-s", "out", "--checked", "bad.csv")
    assert status == 1 and f"error: bad.csv, line 3: {message}" in messages


def test_labels_in_the_folder_count_and_outlast_a_kill(sample, study):
    found = metaphor_allennlp.update_study("out", save=False)
    word = int(found.corpus.marked.argmax())
    label = labels.Label(**found.finder.place(word), coder="ann", label=0, time="2026-01-01")
    labels.append_labels(Path("out"), [label])
    with open("out/labels.jsonl", "a") as file:
        file.write('{"file": "half a li')
    with pytest.warns(metaphor_allennlp.MetaphorWarning):
        assert metaphor_allennlp.update_study("out").groups[0]["metaphors"] == 167
    study("out", *BY_FOLDER[1:], folder="later")
    assert groups("later")["doves"]["metaphors"] == "167"
    labels.append_labels(Path("out"), [replace(label, label=None, time="2026-01-02")])
    study(*BY_FOLDER)
    assert groups()["doves"]["metaphors"] == "168"


def test_a_label_finds_its_word_in_a_file_that_is_now_split_by_speaker(study):
    turns = (("Ann", "The law stands."), ("Bo", "The bank sailed."))
    cues = [f"00:0{n}.000 --> 00:0{n}.900\n<v {who}>{said}" for n, (who, said) in enumerate(turns)]
    Path("talk.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    row = {"file": "talk.vtt", "start": 25, "end": 31, "word": "sailed", "label": 0}
    write_csv("old.csv", [row | {"sentence": "The bank sailed.", "word_start": 9}])
    study("talk.vtt", "--group-by", "speaker", "--checked", "old.csv")
    assert [row["metaphors"] for row in groups().values()] == ["0", "0"]
