"""The models that the package carries."""

import json
import re
from pathlib import Path
from string import capwords

import numpy
import pytest
from allennlp.predictors import Predictor
from tiny import FIXTURES

import metaphor_allennlp
from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.labels.mapping_names import target_names
from metaphor_allennlp.core.marks.columns import usual_names
from metaphor_allennlp.detection.engines import encoder_files, model_files, packed
from metaphor_allennlp.detection.engines.capabilities import capabilities_of
from metaphor_allennlp.detection.engines.encoder_files import PACKAGED, encoder_folder
from metaphor_allennlp.experiments import configs
from metaphor_allennlp.shipping.packing.archives import opened_model
from metaphor_allennlp.study.outputs.methods import ACCURACY

ENGLISH = ("mini", "base", "large")


@pytest.mark.parametrize("name", model_files.SHIPPED)
def test_a_shipped_model_is_small_and_comes_from_its_config(name):
    assert model_files.locate(name).stat().st_size <= 12_000_000
    stored = packed.load(name)
    assert stored.ranges
    assert stored.config == configs.read_config(configs.SHIPPED / f"shipped/{name}.jsonnet")


@pytest.mark.parametrize("name", ENGLISH)
def test_each_english_model_gives_every_value(name):
    values = capabilities_of(packed.load(name).config).values
    assert {*usual_names(), "expression"} - values.keys() == {
        "lemma",
        "is_content",
        "basic_meaning",
        "mapping_score",
    }
    labels = packed.load(name).config["model"]["word_values"]["target_domain"]["labels"]
    assert labels == target_names()


@pytest.mark.parametrize("name", ENGLISH)
def test_the_methods_paragraph_has_the_accuracy_that_was_measured(name):
    result = json.loads((FIXTURES.parent / f"results/{name}/seed13.json").read_text("utf-8"))
    assert result["sha256"] == model_files.digest(name)
    scores = result["values"]["mappings_test"]
    measured = tuple(round(100 * scores[each]) for each in ("family", "salient_target"))
    assert ACCURACY[result["sha256"][:12]] == measured


def test_mini_is_whole_in_the_package_and_says_all_of_a_word(monkeypatch):
    files = [model_files.locate("mini"), *encoder_folder(PACKAGED).iterdir()]
    assert sum(path.stat().st_size for path in files) <= 35_000_000
    monkeypatch.setattr(encoder_files, "_from_hub", None)
    (sentence,) = metaphor_allennlp.load("mini")("Inflation is a cancer in our economy.")
    values = {word.text: word.values for word in sentence.records}
    assert sentence.metaphors == ["cancer", "in"]
    assert [values[word]["pos"] for word in ("is", "a", "cancer")] == ["VERB", "DET", "NOUN"]
    assert (values["cancer"]["domain"], values["cancer"]["domain_family"]) == ("DISEASE", "health")
    assert values["cancer"]["target_domain"] == "economy and business"
    assert values["cancer"]["metaphor_type"] == "indirect"
    assert -1 <= values["cancer"]["novelty"] <= 1
    assert values["in"]["domain"] is values["in"]["novelty"] is None


def test_predict_gives_the_mapping_score_that_detect_gives(allennlp):
    text = "Inflation is a cancer in our economy."
    Path("a.txt").write_text(text)
    Path("a.jsonl").write_text(json.dumps({"sentence": text}))
    allennlp("detect", "a.txt", "--model", "mini", "--output-file", "detected.jsonl")
    allennlp("predict", "mini", "a.jsonl", "--output-file", "predicted.jsonl")
    fast, own = (json.loads(Path(f"{n}.jsonl").read_text()) for n in ("detected", "predicted"))
    assert 0.5 < fast["mapping_score"][3] <= 1 and fast["mapping_score"].count(None) == 7
    assert own["mapping_score"] == pytest.approx(fast["mapping_score"], abs=0.05)
    assert own.keys() - fast.keys() == {"basic", "contextual"}


def test_multilingual_is_broad_by_default_and_claims_no_value_that_was_not_measured():
    capabilities = capabilities_of(packed.load("multilingual").config)
    assert next(iter(capabilities.schemes)) == "broad"
    assert capabilities.schemes == {"broad": 0.5, "komet": 0.4, "strict": 0.5}
    assert {"en", "es", "ru", "sl", "de", "ja"} <= set(capabilities.languages)
    assert not capabilities.values


def test_the_shipped_regressors_are_small():
    files = model_files.locate("base").parent.glob("regressors-*")
    assert sum(path.stat().st_size for path in files) <= 8_000_000


@pytest.fixture(scope="module")
def detector():
    try:
        encoder_folder(packed.load("base").config["model"]["encoder"]["model_name"])
    except MetaphorError:
        pytest.skip("needs roberta-base, from the hub or its cache")
    return metaphor_allennlp.load("base")


def test_merged_adapters_score_as_separate_ones_do(detector):
    text = " ".join(" ".join(row.words) for row in read_sentences("sample/dev")[:10])
    marked = metaphor_allennlp.load("base", precision="float32")(text)
    with opened_model("base") as folder:
        plain = Predictor.from_path(folder).predict_batch_json([{"words": s.words} for s in marked])
    for sentence, prediction in zip(marked, plain, strict=True):
        assert sentence.scores == pytest.approx(prediction["scores"], abs=0.08)


def test_the_fast_path_marks_real_sentences_as_float32_does(real, detector):
    real("vua_seq/VUA_seq_formatted_val.csv")
    rows = read_sentences("vua18/dev")[:600:10]
    text = "\n\n".join(" ".join(row.words) for row in rows)
    fast, plain = (
        numpy.concatenate([sentence.scores for sentence in each(text)])
        for each in (detector, metaphor_allennlp.load("base", precision="float32"))
    )
    assert len(plain) > 1000 and (plain > 0.5).sum() > 50
    assert abs(fast - plain).mean() < 0.01
    assert ((fast > 0.5) == (plain > 0.5)).mean() > 0.99


def test_base_tells_a_metaphor_from_its_literal_twin(detector):
    figurative, literal = detector("Rumours poisoned the debate. She cut the bread.")
    assert (figurative.metaphors, literal.metaphors) == (["poisoned"], [])


def test_the_readme_shows_what_detect_prints(detector, allennlp):
    readme = (FIXTURES.parent / "README.md").read_text("utf-8")
    typed, shown = re.search(r'\$ echo "(.*)" \| allennlp detect\n(.*)', readme).groups()
    Path("a.txt").write_text(typed)
    assert allennlp("detect", "a.txt")[1].strip() == shown


def test_capitals_get_the_marks_of_running_prose(detector):
    text = "The scandal poisoned the whole campaign. Prices didn't soar, and I sank."
    plain, *others = ([s.scores for s in detector(t)] for t in (text, text.upper(), capwords(text)))
    assert others == [plain, plain]
