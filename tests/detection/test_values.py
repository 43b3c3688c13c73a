"""What is said of a word beside its score, in Python and in each output."""

import csv
import hashlib
import json
from pathlib import Path

import conllu
import fake_engine
import openpyxl
import pytest
import spacy
import torch
from allennlp.data import DatasetReader
from fake_engine import SPANISH, TEXT

import metaphor_allennlp
from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.corpora.formats import read_file
from metaphor_allennlp.core.marks.word_classes import content_words
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.detection.engines import model_files
from metaphor_allennlp.predictors.predictors import TaggerPredictor

MARKED = ["soared", "up", "will", "take", "plunge"]
CHECKSUM = hashlib.sha256(model_files.locate("base").read_bytes()).hexdigest()


@pytest.fixture
def load(monkeypatch):
    def loaded(capabilities=fake_engine.ENGLISH, **options):
        fake_engine.install(monkeypatch, capabilities)
        return metaphor_allennlp.load(**options)

    return loaded


@pytest.fixture
def detect(allennlp, monkeypatch):
    fake_engine.install(monkeypatch, fake_engine.ENGLISH)
    Path("a.txt").write_text(TEXT)
    return lambda *arguments: allennlp("detect", "a.txt", *arguments)


def having(sentence, name):
    return {w.text: w.values[name] for w in sentence.records if w.values[name] is not None}


def test_only_marked_content_words_have_a_novelty_and_a_source(load):
    (sentence,) = load()(TEXT)
    assert sentence.metaphors == MARKED
    assert having(sentence, "novelty") == {"soared": -0.25, "take": -0.5, "plunge": 0.5}
    assert having(sentence, "domain") == {
        "soared": "UPWARD_MOVEMENT",
        "take": "GENERAL",
        "plunge": "DOWNWARD_MOVEMENT",
    }
    assert list(having(sentence, "domain_family").values()) == ["up-down", "general", "up-down"]
    assert list(having(sentence, "lemma").values())[:2] == ["price", "soar"]
    assert list(having(sentence, "pos")) == sentence.words


def test_a_value_is_none_in_a_language_where_it_was_not_measured(load):
    first, _ = load(fake_engine.MANY)(SPANISH)
    assert first.metaphors == ["hunde"] and first.basic is None
    said = {name: value for name, value in first.records[3].values.items() if value is not None}
    assert said == {"lemma": "hundir", "expression": "hunde"}
    assert having(load(fake_engine.MANY, language="ko")("경제가 침몰한다.")[0], "lemma") == {}


def test_a_scheme_has_its_own_scores_and_threshold(load):
    (document,) = load(fake_engine.MANY, scheme="strict").mark([TEXT])
    assert (document.scheme, document.sentences[0].metaphors) == ("strict", ["plunge"])
    assert having(document.sentences[0], "novelty") == {"plunge": 0.5}
    assert "strict_scores" not in document.sentences[0].records[0].values
    with pytest.raises(MetaphorError, match="no scheme 'strict'; it has broad$"):
        load(scheme="strict")


def test_a_stream_names_its_model(load):
    stream = next(load().stream([TEXT]))
    assert (stream.language, stream.scheme) == ("en", "broad")
    assert stream.model == {"name": "base", "checksum": CHECKSUM}


def test_auxiliaries_and_particles_are_no_content_words(load):
    (sentence,) = load()("Prices soared up , will take")
    assert [word.values["is_content"] for word in sentence.records] == [1, 1, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("form", "tag", "is_content"),
    [
        *[(form, "ADJ", False) for form in ("Our", "which", "that")],
        *[("who", "NOUN", False), ("WHO", "PROPN", True), ("mine", "NOUN", True)],
        *[("not", "ADV", False), ("forward", "ADV", True), ("ahead", "ADV", True)],
    ],
)
def test_pronouns_are_no_content_words_and_adverbs_of_direction_are(form, tag, is_content):
    assert content_words([form], [tag], language_named()) == [is_content]


def test_the_fresh_marks_are_kept_and_the_others_are_not_called_literal(load, detect):
    assert detect("--min-novelty", "-0.25")[1].count("[[") == 2
    (sentence,) = load(min_novelty=0.5)(TEXT)
    assert sentence.metaphors == ["plunge"]
    assert [word.score for word in sentence.records[:2]] == [0.1, None]


@pytest.mark.parametrize(
    ("capabilities", "options", "cause"),
    [
        (fake_engine.PLAIN, {"min_novelty": 0}, "gives no novelty, which --min-novelty needs"),
        (fake_engine.MANY, {"min_novelty": 0}, "the text: this model gives no novelty in Spanish"),
        (fake_engine.ENGLISH, {"min_novelty": float("nan")}, "from -1 to 1, not nan"),
        (fake_engine.MANY, {"pos": ["VERB"]}, "no parts of speech in Spanish"),
    ],
)
def test_words_cannot_be_chosen_by_what_the_model_does_not_give(load, capabilities, options, cause):
    with pytest.raises(MetaphorError, match=cause):
        load(capabilities, **options)(SPANISH)


def test_spacy_tags_only_for_a_model_that_does_not_or_when_it_is_asked_for(load, monkeypatch):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": {"IN": ["flows", "up"]}}]], {"POS": "NOUN"})
    monkeypatch.setattr(spacy, "load", lambda *_, **__: nlp)
    assert load(pos="noun")(TEXT)[0].metaphors == ["plunge"]
    assert load(pos="noun", spacy_model="mine")(TEXT)[0].metaphors == ["up"]
    assert load(fake_engine.PLAIN, pos="noun")(TEXT)[0].metaphors == ["up"]
    with pytest.raises(MetaphorError, match="no parts of speech in Spanish"):
        load(fake_engine.Capabilities("es", ["es"], {"default": 0.5}, {}), pos="noun")(SPANISH)


def test_json_lines_list_the_values_and_name_the_model(detect):
    line = json.loads(detect("--format", "jsonl")[1])
    at_the_end = [line[k][-2] for k in ("lemmas", "pos", "novelty", "domains", "domain_families")]
    assert at_the_end == ["plunge", "NOUN", 0.5, "DOWNWARD_MOVEMENT", "up-down"]
    assert line["model"] == {"name": "base", "checksum": CHECKSUM} and "basic" not in line
    explained = json.loads(detect("--format", "jsonl", "--explain")[1])
    assert explained["basic"][0]["visual"] == explained["contextual"][-1]["visual"] == 2.5
    assert "is for JSON lines" in detect("--format", "csv", "--explain")[2]


def test_tables_have_the_values_after_the_released_columns(detect):
    header, _, soared, *_ = csv.reader(detect("--format", "csv", "--all-words")[1].splitlines())
    assert dict(zip(header[7:], soared[7:], strict=True)) == {
        **{"label": "1", "lemma": "soar", "pos": "VERB", "novelty": "-0.25"},
        **{"domain": "UPWARD_MOVEMENT", "domain_family": "up-down", "is_content": "1"},
        **{"basic_meaning": "to fly high", "topic": "", "target_domain": "", "metaphor_type": ""},
        **{"expression": "soared up", "language": "en", "scheme": "broad"},
        **{"model": "base", "model_checksum": CHECKSUM, "salience": "", "mapping_score": ""},
    }
    assert header[7:13] == ["label", "lemma", "pos", "novelty", "domain", "domain_family"]
    Path("a.txt").write_text("soared @plunge")
    assert ",'@plunge,NOUN," in detect("--format", "csv", "--all-words")[1]
    assert detect("--output-file", "a.xlsx")[0] == 0
    assert openpyxl.load_workbook("a.xlsx").active["J2"].value == -0.25


def test_the_annotation_formats_name_the_model(detect):
    (sentence,) = conllu.parse(detect("--format", "conllu")[1])
    assert (sentence.metadata["model_name"], sentence.metadata["model_checksum"]) == (
        "base",
        CHECKSUM,
    )
    soared = sentence[1]
    assert (soared["lemma"], soared["upos"]) == ("soar", "VERB")
    assert (soared["misc"]["Novelty"], soared["misc"]["DomainFamily"]) == ("-0.25", "up-down")
    (task,) = json.loads(detect("--format", "label-studio")[1])
    assert task["predictions"][0]["model_version"] == f"base {CHECKSUM}"


@pytest.mark.parametrize("name", ["a.jsonl", "a.conllu", "a.csv", "a.xlsx"])
def test_an_output_with_values_is_still_labelled_data(detect, name):
    options = ["--all-words"] * name.endswith(("csv", "xlsx"))
    assert detect("--output-file", name, *options)[0] == 0
    words = [(row.words[t.index], t) for row in read_file(Path(name)) for t in row.targets]
    assert [word for word, target in words if target.label] == MARKED
    assert words[1][1].pos == "VERB"


def test_spacy_tokens_have_the_values(monkeypatch):
    fake_engine.install(monkeypatch, fake_engine.ENGLISH)
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor", config={"min_novelty": 0.0})
    doc = nlp(TEXT)
    assert [
        (t.text, t._.metaphor_novelty, t._.metaphor_domain) for t in doc if t._.is_metaphor
    ] == [("plunge", 0.5, "DOWNWARD_MOVEMENT")]
    assert (doc[1]._.metaphor_lemma, doc[1]._.metaphor_pos) == ("soar", "VERB")


def test_predict_says_what_detect_says(allennlp, monkeypatch):
    predictor = TaggerPredictor(torch.nn.Linear(1, 1), DatasetReader())
    fake_engine.install(monkeypatch, fake_engine.MANY)
    for text, code, scheme in (
        (TEXT, "en", "broad"),
        (TEXT, "en", "strict"),
        ("Se hunde", "es", "strict"),
    ):
        Path("a.txt").write_text(text)
        options = ("--format", "jsonl", "--explain", "--language", code, "--scheme", scheme)
        line = json.loads(allennlp("detect", "a.txt", *options)[1])
        (own,) = fake_engine.Engine(fake_engine.MANY)([line["words"]], explain=True)
        own |= {"words": line["words"], "tags": [int(score > 0.5) for score in own["scores"]]}
        predictor.configure(fake_engine.MANY, language_named(code), scheme)
        found = predictor.described(own)
        for key in ("lemmas", "pos", "novelty", "domains", "domain_families", "basic"):
            assert found[key] == line[key]
        assert found["tags"][-2:] == line["tags"][-2:] and "domain" not in found


def test_predict_names_its_model_and_warns_of_another_language(allennlp, tagger):
    Path("in.jsonl").write_text(f"\n{json.dumps({'sentence': SPANISH})}\n")
    status, output, errors = allennlp("predict", tagger, "in.jsonl")
    blank, line = map(json.loads, output.splitlines())
    assert status == 0 and errors.startswith("warning: in.jsonl: is in Spanish (es)")
    assert (
        blank["model"] == line["model"] == {"name": "run", "checksum": model_files.digest(tagger)}
    )
    assert (blank["lemmas"], line["lemmas"][3], line["language"]) == ([], "hundir", "es")
    assert set(line["basic"]) == {None}
