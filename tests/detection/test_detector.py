"""The detector and its documents, as a Python program meets them."""

import pytest
from allennlp.predictors import Predictor

import metaphor_allennlp
from metaphor_allennlp import Document, MetaphorError, MetaphorWarning

TEXT = "The café’s prices soared — didn’t they?\r\n\r\nHer words cut\r\nhim deeply.\r\n"


@pytest.fixture(scope="module")
def detector(tagger):
    return metaphor_allennlp.load(tagger)


def test_the_detector_takes_one_text_or_many(tagger):
    detector = metaphor_allennlp.load(tagger)
    texts = [TEXT, "", " \n", "word, " * 90 + "end"]
    together = list(detector.pipe(iter(texts)))
    assert [len(sentences) for sentences in together] == [2, 0, 0, 1]
    for text, sentences in zip(texts, together, strict=True):
        for alone, piped in zip(detector(text), sentences, strict=True):
            assert alone.scores == pytest.approx(piped.scores, abs=1e-3)
    long = together[-1][0]
    assert long.words[-1] == "end" and len(long.scores) == len(long.basic) == 181
    assert min(long.scores[::2]) > 0
    with pytest.raises(MetaphorError, match="threshold"):
        metaphor_allennlp.load(tagger, threshold=50)


def test_a_document_keeps_its_name_and_metadata(detector):
    about = {"year": 1961, "word": "a column of the user's"}
    first, second = detector.mark([Document(TEXT, "essay", about), "It sank."])
    assert (first.name, first.metadata, first.sentences) == ("essay", about, detector(TEXT))
    assert [word.score is None for word in second.sentences[0].records] == [False, False, True]

    table = first.to_pandas()
    assert [TEXT[row.start : row.end] for row in table.itertuples()] == list(table.word)
    assert list(table.word[table.score.isna()]) == ["—", "?", "."]
    assert (set(table.year), set(table.document_word)) == ({1961}, {about["word"]})
    assert table.basic_visual[0] == first.sentences[0].basic[0]["visual"]


def test_files_are_documents(detector, tmp_path):
    (tmp_path / "b.txt").write_bytes("Цены взлетели.".encode("cp1251"))
    (tmp_path / "a.txt").touch()
    documents = metaphor_allennlp.read_documents(tmp_path, encoding="windows-1251")
    for _ in range(2):
        empty, full = detector.mark(documents)
        assert (empty.name, empty.sentences) == (str(tmp_path / "a.txt"), [])
        assert full.sentences[0].words == ["Цены", "взлетели", "."]


def test_a_stream_can_be_left_unread(detector):
    streams = detector.stream(["One. Two. Three.", "", "Four. Five."])
    assert [next(iter(each.sentences), None) for each in streams] == [
        detector("One. Two. Three.")[0],
        None,
        detector("Four. Five.")[0],
    ]


@pytest.mark.parametrize("missing", [None, float("nan"), b"bytes", 3, Document(None, "2")])
def test_a_text_that_is_not_one_is_named(detector, missing):
    with pytest.raises(MetaphorError, match="text 2: is .*, and not a string"):
        list(detector.pipe(["It sank.", missing]))


def test_an_overlong_word_is_passed_over(detector):
    with pytest.warns(MetaphorWarning, match="character 8: words of over 100 characters"):
        sentences = detector("It sank " + "a1-" * 300_000 + " slowly.")
    judged = [word.text for each in sentences for word in each.records if word.score is not None]
    assert judged == ["It", "sank", "slowly"]


def test_predict_reads_a_sentence_as_detect_does(tagger):
    predictor = Predictor.from_path(tagger)
    for pretokenized in (False, True):
        detector = metaphor_allennlp.load(tagger, precision="float32", pretokenized=pretokenized)
        for text in ("The ofﬁce didn’t “sink”—it\u00a0flo\u00adated…", "PRICES DIDN'T SOAR.[1]"):
            given = {"words": text.split()} if pretokenized else {"sentence": text}
            (marked,), predicted = detector(text), predictor.predict_json(given)
            assert predicted["words"] == marked.words
            assert predicted["lemmas"] == [word.values["lemma"] for word in marked.records]
            judged = [place for place, word in enumerate(marked.words) if word[0].isalpha()]
            assert len(judged) >= 3
            expected = [predicted["scores"][place] for place in judged]
            assert [marked.scores[place] for place in judged] == pytest.approx(expected, abs=1e-4)
