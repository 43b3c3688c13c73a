"""The published sizes of the real corpora. Each test is skipped where its corpus is absent."""

import csv
import hashlib
import json

import pytest

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.corpora import downloads, folds
from metaphor_allennlp.core.corpora.catalogue import CORPORA
from metaphor_allennlp.core.corpora.formats import read_file
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.corpora.rebuild import RECIPES
from metaphor_allennlp.core.lexicons.caption_counts import build_table
from metaphor_allennlp.core.lexicons.norms import read_norms
from metaphor_allennlp.core.lexicons.visibility import VisibilityTable
from metaphor_allennlp.core.text.decoding import read_text
from metaphor_allennlp.data.dataset_readers.sequence import SequenceReader
from metaphor_allennlp.data.dataset_readers.target import TargetReader

MOHX = "mohx/MOH-X_formatted_svo_cleaned.csv"
NORMS = "lexical/lancaster_sensorimotor_means.csv.gz"


@pytest.mark.parametrize(
    ("name", "targets", "metaphors"),
    [
        (MOHX, 647, 315),
        ("trofi/TroFi_formatted_all3737.csv", 3737, 1627),
        ("vua_seq/VUA_seq_formatted_train.csv", 116622, 13051),
        ("vua_seq/VUA_seq_formatted_val.csv", 38628, 4487),
        ("vua_seq/VUA_seq_formatted_test.csv", 50175, 6243),
        ("vua_verb/VUA_formatted_train.csv", 15516, 4329),
        ("vua_verb/VUA_formatted_train_noVAL.csv", 12541, 3504),
        ("vua_verb/VUA_formatted_test.csv", 5873, 1761),
        ("melbert/VUA18/train.tsv.gz", 101975, 13047),
        ("melbert/VUA18/test.tsv.gz", 43947, 6243),
        ("melbert/VUA20/test.tsv.gz", 22196, 3982),
        ("melbert/VUAverb/val.tsv", 1724, 464),
        ("melbert/MOH-X/CLS/train0.tsv", 583, 278),
        ("melbert/TroFi/CLS/test0.tsv", 373, 151),
        ("ets/vuamc_corpus_train.csv", 181488, 19177),
        ("ets/naacl_flp_train_gold_labels/all_pos_tokens.csv", 72611, 11044),
        ("ets/naacl_flp_test_gold_labels/verb_tokens.csv", 5873, 1761),
        ("conll/cometa_test.tsv", 23774, 432),
    ],
)
def test_counts(real, name, targets, metaphors):
    labels = [target.label for row in read_file(real(name)) for target in row.targets]
    assert (len(labels), sum(labels)) == (targets, metaphors)


def test_the_dev_sample_is_a_tenth_of_the_annotated_dev_targets(real):
    real("melbert/VUA18/dev.tsv.gz")
    sample = read_sentences("vua18-melbert/dev-sample")
    assert len(sample) == 3079 and set(sample) < set(read_sentences("vua18-melbert/dev-clean"))


def test_both_readers_score_the_same_words(real):
    path = real("trofi/TroFi_formatted_all3737.csv")
    assert sum(int(i["annotated"].tensor.sum()) for i in SequenceReader().read(path)) == 3737
    assert sum(1 for _ in TargetReader().read(path)) == 3737


def test_the_uncleaned_mohx_is_refused(real):
    with pytest.raises(MetaphorError, match="line 255: the target index 3 is out of range"):
        read_file(real("mohx/MOH-X_formatted_svo.csv"))


def test_gaos_folds(real):
    rows = read_file(real(MOHX))
    published = json.loads(real("mohx/gao_folds.json").read_text())["sequence"]["folds"]
    assert folds.make_folds(rows, "gao") == published
    assert read_sentences("mohx/fold3/test") == [rows[number] for number in published[3]]


@pytest.mark.parametrize("corpus", ["vua20", "vua-verb"])
def test_dev_shares_no_sentence_with_train(real, corpus):
    for file in CORPORA[corpus].files:
        real(file)
    train, dev = ({row.id for row in read_sentences(f"{corpus}/{p}")} for p in ("train", "dev"))
    assert len(dev) == 1550
    assert not train & dev


def digest(lines):
    return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()


@pytest.mark.parametrize(
    "name", [name for name, file in downloads.manifest().items() if file.source]
)
def test_a_rebuilt_file_matches_its_checksum(real, name):
    file = downloads.manifest()[name]
    assert digest(RECIPES[file.recipe](real(file.source))) == file.sha256


def test_the_norms(real, tmp_path):
    norms = read_norms(real(NORMS))
    assert len(norms) == 39707
    assert {"nan", "none", "true"} <= norms.keys()
    wide = tmp_path / "wide.csv"
    wide.write_text("".join(f"{line}{',x' * 33}\n" for line in read_text(real(NORMS)).splitlines()))
    assert digest(RECIPES["lancaster-means"](wide)) == downloads.manifest()[NORMS].sha256


def test_the_shipped_table_is_what_the_command_builds(real):
    real("lexical/nltk_data/corpora/brown.zip")
    shipped = VisibilityTable.load()
    files = [real(f"lexical/bvc/{source['file']}") for source in shipped.sources]
    assert build_table(files) == shipped


def test_word_classes_agree_with_the_authors(real):
    lines = read_text(real("lexical/visibility/mohx_word_classes.tsv")).splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    table = VisibilityTable.load()
    assert len(rows) == 1731
    assert sum(table.word_class(row["word"]) == row["class"] for row in rows) == 1652
