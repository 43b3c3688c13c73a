"""Further heads, from a mixture of corpora to both engines."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import tiny
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.predictors import Predictor

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.detection import loading
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.detection.engines.fast import build_cache
from metaphor_allennlp.detection.engines.fast.engine import FastEngine
from metaphor_allennlp.experiments import configs, runs
from metaphor_allennlp.shipping.heads.word_values import Scheme
from metaphor_allennlp.shipping.mixture import Source
from metaphor_allennlp.shipping.packing import archives
from metaphor_allennlp.shipping.teacher import Teacher

WORDS = ["The", "tax", "bit", "us", "."]
TAGS = ["DET", "NOUN", "VERB", "PRON", "PUNCT"]
FILES = {
    "main.jsonl": json.dumps({"words": WORDS, "labels": [0, 0, 1, 0, 0], "pos": TAGS}),
    "rated.csv": "txt_id,sentence_id,sentence_txt\na,1,The tax_-0.5 bit_0.75 us .\n",
    "strict.csv": 'text,span1,label\nThe tax bit us.,"[1, 2]",Metaphor\n'
    'The tax bit us.,"[2, 3]",Non-metaphor\n',
    "topics.tagged": "The tax{t} bit{m} us .\nA dog{u} bit{l} me .",
    "notes.txt": "A dog bit me. It hurt!",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("values")
    for name, text in FILES.items():
        (made / name).write_text(text)
    return made


def recipe(name, encoder, folder, sources):
    config = tiny.config(f"shipped/{name}", encoder)
    config |= dict.fromkeys(configs.DATA_KEYS.values()) | {"evaluate_on_test": False}
    config["train_data_path"] = str(folder / "main.jsonl")
    config["dataset_reader"]["mixed_in"] = [
        source | {key: str(folder / source[key]) for key in ("data", "text") if key in source}
        for source in sources
    ]
    config["trainer"] |= {"num_epochs": 100, "checkpointer": None}
    config["trainer"]["optimizer"] |= {"lr": 0.01, "parameter_groups": []}
    config["model"]["word_values"]["strict"] = {"type": "scheme", "threshold": 0.4}
    config["model"]["word_values"]["lcc"] = {"type": "scheme", "training_only": True}
    return config


@pytest.fixture(scope="module")
def teacher(roberta, folder):
    sources = [("main.jsonl", "pos"), ("rated.csv", "novelty"), ("strict.csv", "strict")]
    sources += [("topics.tagged", "topic")]
    config = recipe("base", roberta, folder, [{"data": data, "to": to} for data, to in sources])
    runs.train(config, folder / "teacher")
    packed.save(archives.pack(archives.load(folder / "teacher")), folder / "teacher.safetensors")
    return folder / "teacher.safetensors"


def columns(model, precision="float32"):
    return loading.LoadedModel(loading.Source(model, precision=precision))([WORDS], True)[0]


def check_what_was_learned(found):
    assert found["pos"] == TAGS and found["topic"][2] == 1
    assert found["novelty"][1:3] == pytest.approx([-0.5, 0.75], abs=0.3)
    assert found["strict_scores"][1] > 0.8 > 0.2 > found["strict_scores"][2]
    assert found["scores"][2] > 0.8 > 0.2 > found["scores"][1]


def test_each_head_learns_its_own_corpus(teacher):
    found = columns(teacher)
    check_what_was_learned(found)
    assert found["target_domain"] == [None] * 5  # No source taught it, so it is unsure.
    assert not any("lcc" in name for name in found)
    values = [v for key in ("basic", "contextual") for word in found[key] for v in word.values()]
    assert 0 <= min(values) < 1 < max(values) <= 5


def test_predict_leaves_a_missing_value_null(teacher, allennlp):
    Path("in.jsonl").write_text(json.dumps({"words": WORDS}))
    found = json.loads(allennlp("predict", teacher, "in.jsonl")[1])
    assert found["topics"] == [None, None, 1, None, None]
    predictor = Predictor.from_archive(archives.load(teacher))
    instance = predictor._json_to_instance({"words": WORDS})
    assert predictor.predict_instance(instance)["target_domain"] == [None] * 5


def test_the_fast_path_gives_the_values_that_torch_does(teacher):
    fast = loading.LoadedModel(loading.Source(teacher))
    assert isinstance(fast._engine, FastEngine)
    assert fast.capabilities.schemes == {"broad": 0.5, "strict": 0.4}
    assert list(fast.capabilities.values) == [
        "domain",
        "domain_family",
        "expression",
        "metaphor_type",
        "novelty",
        "pos",
        "salience",
        "target_domain",
        "topic",
    ]
    found, exact = fast([WORDS], True)[0], columns(teacher)
    assert found.keys() == exact.keys() and found["pos"] == TAGS and found["topic"][2] == 1
    for key in ("scores", "strict_scores", "novelty"):
        assert found[key] == pytest.approx(exact[key], abs=0.08)
    for key in ("basic", "contextual"):
        for ours, theirs in zip(found[key], exact[key], strict=True):
            assert ours == pytest.approx(theirs, abs=0.2)
    assert "basic" not in fast([WORDS], False)[0]


def test_a_student_learns_every_head_from_its_teachers(teacher, roberta, folder):
    config = recipe("base", roberta, folder, [{"text": "notes.txt"}])
    config["model"]["teacher"] = {"pretrained_file": [str(teacher)] * 2, "share": 1}
    config["model"]["word_values"]["novelty"]["of_metaphors"] = False
    runs.train(config, folder / "student")
    check_what_was_learned(columns(folder / "student"))


def test_a_head_is_averaged_over_the_teachers_that_have_it(teacher, tagger, tmp_path):
    stored = archives.pack(archives.load(tagger))
    del stored.config["model"]["word_values"]["pos"]
    weights = {k: v for k, v in stored.weights.items() if not k.startswith("word_values.pos.")}
    packed.save(replace(stored, weights=weights), plain := tmp_path / "plain.safetensors")

    def taught(*files):
        made = Teacher(list(map(str, files)))
        made.read_training_data([["It", "hurt"], WORDS], torch.device("cpu"), None)
        return made.outputs([WORDS], torch.device("cpu"))

    one, other, both = taught(teacher), taught(plain), taught(plain, teacher)
    assert one["logits"][:, 0].sigmoid() == pytest.approx(columns(teacher)["scores"], abs=0.08)
    assert both["logits"] == pytest.approx(
        (one["logits"] + other["logits"]) / 2, rel=0.002, abs=0.01
    )
    assert "pos" not in other and torch.equal(both["pos"], one["pos"])


def test_a_teacher_teaches_only_the_heads_that_are_listed(teacher):
    made = Teacher(str(teacher), heads=["pos"])
    made.read_training_data([WORDS], torch.device("cpu"), None)
    assert made.outputs([WORDS], torch.device("cpu")).keys() == {"logits", "pos"}


def test_both_engines_run_an_encoder_that_keeps_only_its_lowest_layers(roberta, folder):
    config = recipe("base", roberta, folder, [])
    config["model"]["encoder"]["depth"] = 1
    runs.train(config, folder / "shallow")
    archive = archives.load(folder / "shallow", precision="float32")
    assert len(archive.model.encoder.transformer.encoder.layer) == 1
    expected = archive.model.outputs_for([WORDS])["logits"][:, 0].sigmoid().tolist()
    assert columns(folder / "shallow")["scores"] == pytest.approx(expected, abs=1e-3)


def test_a_teacher_runs_on_torch_where_the_fast_path_cannot(teacher, monkeypatch):
    monkeypatch.setattr(build_cache, "packed_engine", lambda file: None)
    made, words = Teacher(str(teacher)), WORDS[1:]  # No other test has cached these.
    made.read_training_data([words], torch.device("cpu"), None)
    found = made.outputs([words], torch.device("cpu"))["logits"][:, 0].sigmoid()
    exact = loading.LoadedModel(loading.Source(teacher, precision="float32"))([words], False)
    assert found == pytest.approx(exact[0]["scores"], abs=0.005)


def test_a_fitted_head_learns_with_no_step_of_training(roberta, folder):
    config = recipe("base", roberta, folder, [])
    config["trainer"]["num_epochs"] = 1
    fit = {"data": str(folder / "rated.csv"), "penalty": 0.01}
    config["model"]["word_values"]["novelty"]["fit"] = fit
    topics = {"data": str(folder / "topics.tagged"), "penalty": 0.01}
    config["model"]["word_values"]["topic"]["fit"] = topics
    runs.train(config, folder / "fitted")
    assert columns(folder / "fitted", "auto")["topic"][2] == 1
    for precision in ("float32", "auto"):
        found = columns(folder / "fitted", precision)["novelty"]
        assert found[1:3] == pytest.approx([-0.5, 0.75], abs=0.05)


def test_labels_overrule_a_teacher_only_where_they_are(teacher, tmp_path):
    (path := tmp_path / "mine.tagged").write_text("The tax{m} bit{l} us{u} .\nNot taught{m}")

    def logits(**options):
        made = Teacher(str(teacher), **options)
        made.read_training_data([WORDS], torch.device("cpu"), None)
        return made.outputs([WORDS], torch.device("cpu"))["logits"][:, 0].tolist()

    own = logits()
    assert logits(overruled_by=[str(path)]) == [own[0], 4, -4, *own[3:]]


@pytest.mark.parametrize(
    "path",
    sorted(configs.SHIPPED.glob("shipped/*.jsonnet")),
    ids=lambda p: f"{p.parent.name}/{p.stem}",
)
def test_each_head_that_a_shipped_recipe_shows_has_a_source(path):
    config = configs.read_config(path)
    heads = config["model"].get("word_values", {})
    sources = [Source(**each) for each in config["dataset_reader"].get("mixed_in", [])]
    taught = {name for each in sources for name in each.heads} - {"label"}
    trained = {n for n, head in heads.items() if not (head.get("fit") or head.get("training_only"))}
    if start := config["model"].get("pretrained_file"):
        trained -= packed.load(start).config["model"]["word_values"].keys()
    assert trained <= taught <= heads.keys()


def labels_in(metadata):
    return {k: Scheme(1).values_in(k, row) for k, (_, row) in metadata["given"].rows.items()}


def read(folder, *sources):
    reader = DatasetReader.from_params(Params({"type": "metaphor_mixture", "mixed_in": [*sources]}))
    return [
        (" ".join(each["metadata"]["words"]), each["tags"].labels, labels_in(each["metadata"]))
        for each in reader.read(folder / "main.jsonl")
    ]


def test_sources_share_a_sentence_and_repeat_it(folder):
    main, strict = str(folder / "main.jsonl"), str(folder / "strict.csv")
    assert read(
        folder,
        {"data": strict, "to": "strict", "times": 2},
        {"data": main, "transcript": True},
        {"text": str(folder / "notes.txt"), "every": 2},
    ) == [
        ("The tax bit us .", [0, 0, 1, 0, 0], {"strict": {1: 1, 2: 0}}),
        ("The tax bit us .", [0] * 5, {"strict": {1: 1, 2: 0}}),
        ("the tax bit us", [0, 0, 1, 0], {}),
        ("A dog bit me .", [0] * 5, {}),
    ]
    assert read(folder, {"data": strict, "to": "strict", "around": 0})[1:] == [
        ("tax bit", [0, 0], {"strict": {0: 1, 1: 0}})
    ]


def test_a_source_with_no_values_for_its_head_is_refused(roberta, folder):
    config = recipe("base", roberta, folder, [{"data": "strict.csv", "to": "novelty"}])
    with pytest.raises(MetaphorError, match="strict.csv: has no values for the head novelty"):
        runs.train(config, folder / "refused")


def test_a_start_of_another_shape_is_refused(teacher, roberta):
    settings = tiny.config("embodiedbert_tagger_lora", roberta)["model"]
    with pytest.raises(ConfigurationError, match="do not fit"):
        Model.from_params(Params(settings | {"pretrained_file": str(teacher)}), vocab=Vocabulary())
