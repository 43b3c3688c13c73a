import json
import zipfile
from collections import Counter

import pytest
import torch
from allennlp.common import Params
from allennlp.data import Batch, Vocabulary
from allennlp.modules import TokenEmbedder
from tiny import FIXTURES

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.lexicons.norms import read_norms
from metaphor_allennlp.core.lexicons.visibility import VisibilityTable
from metaphor_allennlp.core.lexicons.visual_corpora import count_words
from metaphor_allennlp.data.dataset_readers.sequence import SequenceReader
from metaphor_allennlp.data.token_indexers.keys import WordKeysIndexer

COCO = {
    "info": {"description": "no"},
    "annotations": [{"caption": "A red dog"}, {"caption": "dog"}],
}
CAPTIONS = {
    "coco": json.dumps(COCO),
    "visual genome": json.dumps([{"regions": [{"phrase": "A red dog"}, {"phrase": "dog."}]}]),
    "flickr30k": "1000.jpg#0\tA red dog .\n1000.jpg#1\tDog\n",
    "imagenet": "n00000001\ta red dog, dog\n",
    "table": 'image_id,Caption,graph\n1,"A red, dog",x\n2,dog,y\n',
    "cell of two lines": 'id,caption\n1,"A red\ndog"\n2,dog\n',
    "text": "A red dog\n\ndog\n",
    "counts": "word count\n<S> 9\ndog 2\na 1\nred\t1\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", CAPTIONS)
def test_caption_formats(tmp_path, form, encoding):
    (tmp_path / "file").write_text(CAPTIONS[form], encoding=encoding)
    assert count_words(tmp_path / "file") == {"a": 1, "red": 1, "dog": 2}


@pytest.mark.parametrize(
    ("word", "encoding"), [("Café", "utf-8"), ("Cafe\u0301", "utf-8"), ("Café", "cp1252")]
)
def test_an_accented_word_stays_whole(tmp_path, word, encoding):
    (tmp_path / "file").write_text(f"{word} table\n", encoding=encoding)
    assert count_words(tmp_path / "file") == {"café": 1, "table": 1}


def test_cocos_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "coco.zip", "w") as archive:
        archive.writestr("annotations/captions_val.json", CAPTIONS["coco"])
        archive.writestr("annotations/instances_val.json", "never read")
    assert count_words(tmp_path / "coco.zip") == {"a": 1, "red": 1, "dog": 2}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CAPTIONS["coco"][:-5], "not valid JSON"),
        ('{"images": []}', "no captions"),
        ("a 1\nb 2\nc many\n", "line 3: expected a word and its count"),
    ],
)
def test_bad_captions(tmp_path, content, message):
    (tmp_path / "file").write_text(content)
    with pytest.raises(MetaphorError, match=message):
        count_words(tmp_path / "file")


def test_a_json_file_is_never_counted_as_plain_text(tmp_path):
    (tmp_path / "coco.json").write_text("// exported\n" + CAPTIONS["coco"])
    with pytest.raises(MetaphorError, match="not valid JSON"):
        count_words(tmp_path / "coco.json")


def test_build_visibility(real, allennlp, tmp_path):
    real("lexical/nltk_data/corpora/brown.zip")
    (tmp_path / "captions.txt").write_text("A zebra\n")
    assert allennlp("build-visibility", "captions.txt", "--output-file", "table.tsv")[0] == 0
    table = VisibilityTable.load(tmp_path / "table.tsv")
    assert (table.brown.total(), len(table.brown), len(table.stop_words)) == (1161192, 49815, 179)
    classes = [table.word_class(word) for word in ("Zebra", "dog", "a", "zzyzx")]
    assert classes == ["visual", "non_visual", "stop", "unknown"]


def embed(words, **params):
    instance = (reader := SequenceReader({"keys": WordKeysIndexer()})).text_to_instance(words)
    reader.apply_token_indexers(instance)
    batch = Batch([instance])
    batch.index_instances(Vocabulary())
    return TokenEmbedder.from_params(Params(params))(**batch.as_tensor_dict()["tokens"]["keys"])[0]


@pytest.mark.parametrize("width", [50, 300])
def test_visibility_has_four_unit_vectors(width):
    words = ["Dog", "theology", "the", "zzyzx", ",", "dog,"]
    vectors = embed(words, type="visibility", embedding_dim=width)
    assert torch.allclose(vectors.norm(dim=1), torch.ones(6))
    assert torch.allclose(vectors[0], torch.full((width,), width**-0.5))
    assert vectors[1].equal(-vectors[0]) and vectors[4].equal(vectors[2])
    assert vectors[5].equal(vectors[0]) and len(vectors.unique(dim=0)) == 4


def test_graded_visibility_follows_the_counts(tmp_path):
    table = VisibilityTable(Counter(dog=7, law=1), Counter(dog=1, law=5, so=2), frozenset(), [])
    table.save(path := tmp_path / "table.tsv")
    options = {"embedding_dim": 1, "pretrained_file": str(path)}
    grades = embed(["dog", "law", "so"], type="graded_visibility", **options)
    assert grades.flatten().tolist() == pytest.approx([6 / 10, -4 / 8, -2 / 4], abs=1e-3)


def test_the_controls():
    vectors = embed(["dog", "Dog", "zzyzx"], type="random", embedding_dim=400)
    assert vectors[0].equal(vectors[1])
    assert abs(torch.cosine_similarity(vectors[0], vectors[2], 0)) < 0.3
    assert -0.05 <= vectors.min() < -0.045 and 0.045 < vectors.max() <= 0.05
    assert embed(["dog", "the"], type="uniform", embedding_dim=4).unique().tolist() == [0.5]


def test_glove_prefers_the_exact_form():
    path = FIXTURES / "vectors.txt"
    rows = {w: list(map(float, v)) for w, *v in map(str.split, path.read_text().splitlines())}
    options = {"type": "glove", "pretrained_file": str(path)}
    vectors = embed(["Prices", "PRICES", "zebra,", "zzyzx"], embedding_dim=4, **options)
    expected = torch.tensor([rows["Prices"], rows["prices"], rows["zebra"], [0] * 4])
    assert torch.allclose(vectors, expected, atol=1e-3)
    with pytest.raises(MetaphorError, match="line 1: expected a word and 3 numbers"):
        embed(["the"], embedding_dim=3, **options)


def test_norms_look_up_nan_and_none_as_words():
    path = FIXTURES / "norms.csv"
    rows = [list(map(float, line.split(",")[1:])) for line in path.read_text().split()[1:3]]
    vectors = embed(["NaN", "none", "zzyzx"], type="lancaster_norms", pretrained_file=str(path))
    assert torch.allclose(vectors, torch.tensor([*rows, [0] * 11]))


def test_norms_are_found_by_name_among_45_columns(tmp_path):
    lines = (FIXTURES / "norms.csv").read_text().split()
    others = ",".join(f"Other{number}.SD" for number in range(33))
    (tmp_path / "wide.csv").write_text("".join(f"{others},{line}\n" for line in lines))
    assert read_norms(tmp_path / "wide.csv") == read_norms(FIXTURES / "norms.csv")


def test_a_bad_norm(tmp_path):
    header = (FIXTURES / "norms.csv").read_text().split()[0]
    (tmp_path / "bad.csv").write_text(f"{header}\nDOG,7{',1' * 10}\n")
    with pytest.raises(MetaphorError, match="line 2: auditory.mean is 7"):
        read_norms(tmp_path / "bad.csv")


def test_a_locked_zip(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "captions.zip", "w") as archive:
        archive.writestr("captions.txt", "a dog")
        archive.filelist[0].flag_bits |= 1
    with pytest.raises(MetaphorError, match="captions.zip: captions.txt is locked"):
        count_words(path)
