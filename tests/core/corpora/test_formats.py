import gzip
import json

import pytest
from tiny import FIXTURES

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.corpora.formats import read_file, write_json_lines
from metaphor_allennlp.core.labels.sentence import Sentence, Target, merge_targets

CLEAN = 'sentence,target,label\n"Well , the café boiled .",boiled,1\nWe boiled eggs .,boiled,0\n'
EXPECTED = [("Well , the café boiled .", [(4, 1)]), ("We boiled eggs .", [(1, 0)])]


def read(tmp_path, content, name="data.csv"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return plain(read_file(path))


def plain(sentences):
    return [(" ".join(s.words), [(t.index, t.label) for t in s.targets]) for s in sentences]


SAVED_AS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title and empty rows": "My data,,\n,,\n" + CLEAN + ",,\n\n",
    "semicolons": "Sentence;Target;Label\nWell , the café boiled .;boiled;TRUE\n"
    "We boiled eggs .;boiled;FALSE\n",
    "reordered tabs": "LABEL\tnote\tTarget Index\tsentence\n"
    'metaphor\tx\t4.0\t"Well , the café boiled ."\nliteral\t\t1\tWe boiled eggs .\n',
    "index as target": CLEAN.replace("boiled,1", "4,yes").replace("boiled,0", "1,no"),
    "lemma as target": CLEAN.replace(",boiled,", ",boil,"),
    "quoted header": 'sentence,"a, b",target,label,ok\n"Well , the café boiled .",,boiled,1,0\n'
    "We boiled eggs .,,boiled,Non-metaphor,1\n",
    "json lines": '{"sentence": "Well , the café boiled .", "target_index": 4, "label": true}\n\n'
    '{"Sentence": "We boiled eggs .", "target": "boiled", "label": 0}\n',
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, way):
    assert read(tmp_path, SAVED_AS[way]) == EXPECTED


def test_gzip(tmp_path):
    assert read(tmp_path, gzip.compress(CLEAN.encode()), "data.csv.gz") == EXPECTED
    with pytest.raises(MetaphorError, match="cannot be unpacked"):
        read(tmp_path, gzip.compress(CLEAN.encode())[:-9], "data.csv.gz")


@pytest.mark.parametrize(
    "sentences", [['" Prices climbed', 'they fell "'], ['" Prices climbed "'], ['" Up , " he said']]
)
def test_quotation_marks_in_unquoted_tsv_are_words(tmp_path, sentences):
    rows = "".join(f"t 1\t1\t{sentence}\tVERB\t1\n" for sentence in sentences)
    found = read(tmp_path, "index\tlabel\tsentence\tPOS\tw_index\n" + rows)
    assert found == [(sentence, [(1, 1)]) for sentence in sentences]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "We ran .,ran,maybe\n", "line 4: 'maybe' is not a label"),
        (CLEAN + "We ran .,ran,\n", "line 4: the label is missing"),
        (CLEAN + "We ran .,3,1\n", "line 4: the target index 3 is out of range"),
        (CLEAN + "We ran .,-1,1\n", "line 4: the target index -1 is out of range"),
        (CLEAN + "We ran .,flew,1\n", "line 4: the target 'flew' is not in the sentence"),
        (CLEAN + "We ran and ran,ran,1\n", r"line 4: .* any of words \[1, 3\]"),
        (CLEAN + "A good god,go,1\n", "line 4: the target 'go' is not in the sentence"),
        (CLEAN + "We ran and run,run,1\nWe sat,sit,0\n", r"line 4: .* any of words \[1, 3\]"),
        ("verb,sentence,label\nrun,We ran a run,1\n", r"line 2: .* any of words \[1, 3\]"),
        (CLEAN + "We gave up,gave up,1\n", "line 4: .* is not one word"),
        ("sentence,target,target_index,label\nWe go good,go,2,1\n", "line 2: .* 1-based"),
        ("We\t0\tyes\nran\t1\tyes\n", "line 1: columns 2 and 3 could both be the labels"),
        ("word,label,Label\nWe,0,1\n", "line 1: two columns are named 'label'"),
        ("We\tO\n#tag\tmaybe\nran\tO\n", "line 2: 'maybe' is not a label"),
        (CLEAN + "So, we ran,ran,1\n", "line 4: 4 cells under 3 column names"),
        (CLEAN + '"We ran,ran,1\n', "line 4: a quotation mark is misplaced"),
        (CLEAN + ",ran,1\n", "line 4: the sentence is missing"),
        (CLEAN + "a " * 5001 + ",0,1\n", "line 4: .* the limit is 5,000"),
        ("sentence,target,target_index,label\nWe ran far,ran,2,1\n", "line 2: .* 1-based"),
        ("verb,sentence,verb_idx,label\nboil,We boiled eggs,2,1\n", "line 2: .* 1-based"),
        ("sentence,label,target,Label\n", "line 1: two columns are named 'label'"),
        ('sentence,label_seq\nWe ran,"[0, 1, 0]"\n', "line 2: 3 labels for 2 words"),
        ("We\tO\nran\tB-VERB\n", "line 2: 'B-VERB' is not a label"),
        ("We\tB-NOUN\nran\tO\nfar\tO\n", "line 1: 'B-NOUN' is not a label"),
        ("We\nran\tO\nfar\tO\n", "line 1: the label is missing"),
        ("We\tO\n\tO\n", "line 2: the word is missing"),
        ("We ran,ran,1\nIt flew,flew,0\n", "line 1: the format is not recognised"),
        ('{"sentence": "We ran", "target": "ran", "label": 1}\n{"sent', "line 2: expected a JSON"),
        ("target,target_index,label\nran,1,1\nsat,1,0\n", "line 1: .* the columns sentence"),
        (CLEAN + "We ran,flew,1\nWe ran,ran,1\nWe sat,ran,1\n", "line 4: .*2 rows .* line 6"),
        ("Just some prose.\n", "line 1: the format is not recognised"),
        ("sentence,target,label\n", "no rows below the header"),
        ("\n", "the file is empty"),
        (b"PK\x03\x04\x14\x00\x06\x00", "not a text file"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_names_the_file_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(MetaphorError, match=f"data.csv.*{message}"):
        read(tmp_path, content)


@pytest.mark.parametrize("number", ["1.00", "1E+00", "1.00E+00", '"1,0"'])
def test_a_whole_number_in_a_spreadsheets_format(tmp_path, number):
    content = f"sentence,target_index,label\nWe ran,{number},{number}\n"
    assert read(tmp_path, content) == [("We ran", [(1, 1)])]


def test_shared_task_ids_count_from_one(tmp_path):
    corpus = '"txt_id","sentence_id","sentence_txt"\r\r\n"a-1","4a","Prices M_upM_to ten"\r\r\n'
    whole = read(tmp_path, corpus, "vuamc_corpus_train.csv")
    assert whole == [("Prices upto ten", [(0, 0), (1, 1), (2, 0)])]
    assert read(tmp_path, "a-1_4a_2,1\n") == [("Prices upto ten", [(1, 1)])]
    with pytest.raises(MetaphorError, match="line 1: the corpus has no word 4"):
        read(tmp_path, "a-1_4a_4,1\n")


def test_merging_keeps_a_repeated_target():
    rows = [Sentence(("a", "b"), (Target(i, label),)) for i, label in [(1, 1), (0, 0), (1, 0)]]
    assert plain(merge_targets(rows)) == [("a b", [(0, 0), (1, 1)]), ("a b", [(1, 0)])]


def test_json_lines_round_trip(tmp_path):
    sentences = [Sentence(("We", "ran", "\u2028"), (Target(1, 0, "VERB"),), "text 1")]
    write_json_lines(sentences, tmp_path / "rows.jsonl")
    assert json.loads((tmp_path / "rows.jsonl").read_text())["labels"] == [None, 0, None]
    assert read_file(tmp_path / "rows.jsonl") == sentences


WORD_A_LINE = {
    "tabs": 'No\tO\n,\tO\n"\tO\n\nIt\tO\nflew\tB-METAPHOR\n',
    "spaces and a title": 'My corpus\n\nNo O\n, O\n" O\n\nIt O\nflew B-METAPHOR\n',
    "commas": 'No,0\n",",0\n"""",0\n,\nIt,0\nflew,1\n',
    "header": 'Exported;today\nLabel;Note;Word\n0;;No\n0;x;,\n0;;""""\n;;\n0;;It\n1;;flew\n',
    "a checked column": 'word\tmetaphor\tok\nNo\t0\t1\n,\t0\t1\n"\t0\t1\n\nIt\t0\t1\nflew\t1\t0\n',
    "named ids": 'Sentence ID;Token;Label\n1;No;0\n;;\n;,;0\n1;"""";0\n2;It;0\n2;flew;1\n',
    "ids as the sentence": 'sentence;word;label\n7;No;0\n7;,;0\n7;"""";0\n8;It;0\n8;flew;1\n',
    "a space after each comma": 'word, label\nNo, 0\n",", 0\n"""", 0\n\nIt, 0\nflew, 1\n',
    "plural names": 'tokens;labels\nNo;0\n,;0\n"""";0\n\nIt;0\nflew;1\n',
    "unnamed ids": 's1\tNo\t0\ns1\t,\t0\ns1\t"\t0\ns2\tIt\t0\ns2\tflew\t1\n',
    "names of texts": 'a\tNo\t0\na\t,\t0\na\t"\t0\n\nb\tIt\t0\nb\tflew\t1\n',
    "comments": '# id = 1\nNo\tO\n,\tO\n"\tO\n\n# sentence 1\n#\nIt\tO\nflew\t1\n',
    "comments and spaces": '# id = 1\nNo O\n, O\n" O\n\n# sentence 1\nIt O\nflew 1\n',
    "documents": '-DOCSTART- -X- O\n\nNo X O\n, X O\n" X O\n-DOCSTART- -X- O\nIt X O\nflew X 1\n',
    "two files joined": 'word\tlabel\nNo\t0\n,\t0\n"\t0\nword\tlabel\nIt\t0\nflew\t1\n',
    "numbered": '1\tNo\tX\tO\n2\t,\tX\tO\n3\t"\tX\tO\n\n1\tIt\tX\tO\n2\tflew\tX\t1\n',
}


@pytest.mark.parametrize("way", WORD_A_LINE)
def test_a_word_a_line_reads_the_same_however_it_was_saved(tmp_path, way):
    expected = [('No , "', [(0, 0), (1, 0), (2, 0)]), ("It flew", [(0, 0), (1, 1)])]
    assert read(tmp_path, WORD_A_LINE[way]) == expected


@pytest.mark.parametrize("gap", "\t ,")
def test_words_that_look_like_comments_or_names_are_words(tmp_path, gap):
    content = "A 0\n# 0\n#tag 1\nword metaphor\n".replace(" ", gap)
    assert read(tmp_path, content) == [("A # #tag word", [(0, 0), (1, 0), (2, 1), (3, 1)])]


@pytest.mark.parametrize(
    ("sentence", "lemma", "index"),
    [("Rust ran riot", "run", 1), ("Goods went", "go", 1), ("We are building", "build", 2)],
)
def test_a_target_may_be_a_lemma(tmp_path, sentence, lemma, index):
    assert read(tmp_path, f"sentence,target,label\n{sentence},{lemma},1") == [
        (sentence, [(index, 1)])
    ]


def test_a_word_and_its_label_on_each_line():
    assert plain(read_file(FIXTURES / "all_words.tsv"))[1:] == [
        ("Her anger boiled in silence .", list(enumerate([0, 0, 1, 1, 0, 0]))),
        ("Prices climbed .", list(enumerate([0, 1, 0]))),
    ]
