"""The corpora of topics and types, from files that the tests write."""

import gzip

import pytest

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.corpora import gordon, psu_cmc, tagged, vuamc
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.labels.sentence import Sentence, Target, around_targets


def test_tags_give_labels_topics_and_types_and_can_be_written_again(tmp_path):
    (path := tmp_path / "a.tagged").write_text(
        "a 1\tDebt{t1} grew{m1} like{s} weeds{d1} in soil{l} , alas{u}\n\n"
    )
    (row,) = read_sentences(path)
    assert (row.id, row.words[:2]) == ("a 1", ("Debt", "grew"))
    assert [(t.index, t.label, t.topic, t.metaphor_type) for t in row.targets] == [
        (1, 1, range(1), "other"),
        (2, 0, None, "signal"),
        (3, 1, range(1), "direct"),
        (5, 0, None, "other"),
        (7, None, range(0), None),
    ]
    tagged.write([row], path)
    again = read_sentences(path)[0].targets
    assert [(t.label, t.topic) for t in again] == [(t.label, t.topic) for t in row.targets]
    path.write_text("fine{l}\nDebt grew{x}")
    with pytest.raises(MetaphorError, match="2: grew{x} has the tag 'x'"):
        read_sentences(path)


def test_a_row_that_is_cut_down_keeps_its_topic():
    row = Sentence(tuple("abcdefgh"), (Target(5, 1, topic=range(2, 4)),))
    cut = around_targets(row, 1)
    assert (cut.words, cut.targets) == (tuple("bcdefg"), (Target(4, 1, topic=range(1, 3)),))


def test_gordons_training_rows_have_no_topic_that_is_held_out(tmp_path):
    (path := tmp_path / "rows.csv").write_text(
        "Sentence,Target LM,Target CM,Source LM\n"
        "Tax is odd; the sales tax is in the way.,sales tax,Taxation,in the way\n"
        "Votes flow.,votes,Government,flow\n"
        "Votes sank.,Votes,Democracy/Government,sank\n"
        "Not here.,tax,Taxation,sank\n"
    )
    ((target,),) = (row.targets for row in gordon.read(path, "train"))
    assert (target.index, target.topic) == (10, range(5, 7))
    assert [row.words[1] for row in gordon.read(path, "test")] == ["sank"]


def test_vuas_types_are_joined_to_words_past_punctuation(tmp_path):
    units = ["ran,met,", "as if,lex,mFlag", "hunted,lit,"]
    lines = ["Sentence_ID,Original_Word,Type,MFlag", *(f"t_s1,{unit}" for unit in units)]
    (path := tmp_path / "a.csv.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    words = ("ran", ",", "as", "if", "hunted")
    rows = [Sentence(words, tuple(Target(n, 0) for n in range(5)), each) for each in ("t 1", "t 2")]
    (row,) = vuamc.with_types(rows, [path])
    assert [t.metaphor_type for t in row.targets] == [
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
