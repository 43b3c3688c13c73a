"""The corpora of topics and types, from files that the tests write."""

import gzip
import json
import zlib

import pytest

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.corpora import gordon, mappings, psu_cmc, vuamc
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.labels.mapping_names import target_names
from metaphor_allennlp.core.labels.sentence import Sentence, Target, around_targets
from metaphor_allennlp.core.storage import RESOURCES


def test_tags_give_labels_topics_and_types(tmp_path):
    (path := tmp_path / "a.tagged").write_text(
        "a 1\tDebt{t1} grew{m1} like{s} weeds{d1} in soil{l} , alas{u}\n\n"
    )
    (row,) = read_sentences(path)
    assert (row.id, row.words[:2]) == ("a 1", ("Debt", "grew"))
    assert [
        (t.index, t.label, t.value("topic"), t.value("metaphor_type")) for t in row.targets
    ] == [
        (1, 1, range(1), "other"),
        (2, 0, None, "signal"),
        (3, 1, range(1), "direct"),
        (5, 0, None, "other"),
        (7, None, range(0), None),
    ]
    path.write_text("fine{l}\nDebt grew{x}")
    with pytest.raises(MetaphorError, match="2: grew{x} has the tag 'x'"):
        read_sentences(path)


def test_a_row_that_is_cut_down_keeps_its_topic():
    row = Sentence(tuple("abcdefgh"), (Target(5, 1, values={"topic": range(2, 4)}),))
    cut = around_targets(row, 1)
    assert (cut.words, cut.targets) == (tuple("bcdefg"), (Target(4, 1),))
    assert cut.targets[0].values == {"topic": range(1, 3)}


def test_gordons_training_rows_have_no_topic_that_is_held_out(tmp_path):
    (path := tmp_path / "rows.csv").write_text(
        "Sentence,Target LM,Target CM,Source LM\n"
        "Tax is odd; the sales tax is in the way.,sales tax,Taxation,in the way\n"
        "Votes flow.,votes,Government,flow\n"
        "Votes sank.,Votes,Democracy/Government,sank\n"
        "Not here.,tax,Taxation,sank\n"
    )
    ((target,),) = (row.targets for row in gordon.read(path, "train"))
    assert (target.index, target.value("topic")) == (10, range(5, 7))
    assert [row.words[1] for row in gordon.read(path, "test")] == ["sank"]


def test_vuas_types_are_joined_to_words_past_punctuation(tmp_path):
    units = ["ran,met,", "as if,lex,mFlag", "hunted,lit,"]
    lines = ["Sentence_ID,Original_Word,Type,MFlag", *(f"t_s1,{unit}" for unit in units)]
    (path := tmp_path / "a.csv.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    words = ("ran", ",", "as", "if", "hunted")
    rows = [Sentence(words, tuple(Target(n, 0) for n in range(5)), each) for each in ("t 1", "t 2")]
    (row,) = vuamc.with_types(rows, [path])
    assert [t.value("metaphor_type") for t in row.targets] == [
        "other",
        "other",
        "signal",
        "signal",
        "direct",
    ]


def test_the_chinese_corpus_has_a_label_for_each_word(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "sent_index,metaphor_seq,sent_txt_tokenized\na,\"[0, 1]\",\"['物价', '飞']\"\n", "utf-8"
    )
    assert psu_cmc.read(path) == [Sentence(("物价", "飞"), (Target(0, 0), Target(1, 1)), "a")]


def test_no_figurative_sentence_is_in_both_parts():
    train, dev = (
        {row.words for row in read_sentences(f"figurative/{p}")} for p in ("train", "dev")
    )
    assert len(dev) > 200 and train.isdisjoint(dev)


def test_mapping_labels_find_their_words_by_position_and_notice_a_changed_text(tmp_path):
    text = "Rain fell. Debt ate up the farm."
    salient = {"start": 16, "end": 19, "salience": 2, "targets": ["money"], "source": "FOOD"}
    candidates = [
        {"start": 5, "end": 9, "salience": 0},
        salient | {"topic": [11, 15], "extent": [16, 22]},
    ]
    place = {"corpus": "c", "document": "d", "start": 4, "end": 4 + len(text)}
    passage = place | {"check": zlib.crc32(text.encode()), "candidates": candidates}
    (path := tmp_path / "a.jsonl").write_text(json.dumps(passage))
    literal, figurative = mappings.read([path], "dev", lambda _: {"d": f"So. {text}"})
    assert (literal.words, literal.targets[0].value("salience")) == (("Rain", "fell", "."), 0)
    (target,) = figurative.targets
    assert (target.index, target.label, target.value("target_domain")) == (1, 1, ("money",))
    assert target.ranges == {"topic": range(1), "expression": range(1, 3)}
    with pytest.raises(MetaphorError, match="1: its text in c has changed"):
        mappings.read([path], "dev", lambda _: {"d": text})


def test_the_shipped_mapping_labels_use_known_names_and_hold_no_corpus_text():
    files = (RESOURCES / "mappings").glob("*.jsonl")
    passages = [json.loads(line) for path in files for line in path.read_text("utf-8").splitlines()]
    assert all(("text" in each) == (each["corpus"] == "written") for each in passages)
    candidates = [candidate for each in passages for candidate in each["candidates"]]
    assert len(candidates) >= 30_000
    assert {name for each in candidates for name in each.get("targets", ())} == set(target_names())
    assert {each["source"] for each in candidates if "source" in each} <= domains.families().keys()


def test_no_sentence_of_the_mappings_dev_or_test_set_is_trained_on(real):
    real("mapping-labels/dev.jsonl")
    train, dev, test = (
        {"".join(filter(str.isalpha, "".join(row.words))) for row in rows if len(row.words) > 8}
        for rows in (read_sentences(f"mappings/{part}") for part in ("train", "dev", "test"))
    )
    assert len(train) > 10_000 and train.isdisjoint(dev) and train.isdisjoint(test)


def test_a_corpus_is_joined_in_the_order_of_its_sentence_numbers():
    numbers = ["10", "9a", "2_1"]
    rows = [Sentence((number,), (), id=f"text {number}") for number in numbers]
    assert mappings.documents_of(rows) == {"text": "2_1\n\n9a\n\n10"}
