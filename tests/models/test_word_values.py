"""Further heads, from a mixture of corpora to both engines."""

import json
from dataclasses import replace

import numpy
import pytest
import tiny
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model

from metaphor_allennlp import loading
from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.corpora import domains
from metaphor_allennlp.corpora.sentence import Sentence, Target
from metaphor_allennlp.data.mixture import ANY_WORD, HeadLabels
from metaphor_allennlp.engines import head_decoding, packed
from metaphor_allennlp.engines.fast import store
from metaphor_allennlp.engines.fast.engine import FastEngine
from metaphor_allennlp.engines.pieces import stretches
from metaphor_allennlp.experiments import configs, runs
from metaphor_allennlp.models import value_losses
from metaphor_allennlp.models.teacher import Teacher
from metaphor_allennlp.modules.head_fit import lexicon_uses, regression, with_words_inferred
from metaphor_allennlp.modules.value_heads import Domain, Pointer
from metaphor_allennlp.packing import archives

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
    config["trainer"] |= {"num_epochs": 40, "learning_rate_scheduler": None, "checkpointer": None}
    config["trainer"]["optimizer"] |= {"lr": 0.02, "parameter_groups": []}
    config["model"]["word_values"]["strict"] = {"type": "scheme", "threshold": 0.4}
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
    assert found["domain"] == found["domain_family"] == [None] * 5  # No source taught it.
    assert not any("lcc" in name for name in found)
    values = [v for key in ("basic", "contextual") for word in found[key] for v in word.values()]
    assert 0 <= min(values) < 1 < max(values) <= 5


def test_the_fast_path_gives_the_values_that_torch_does(teacher):
    fast = loading.LoadedModel(loading.Source(teacher))
    assert isinstance(fast._engine, FastEngine)
    assert fast.capabilities.schemes == {"broad": 0.5, "strict": 0.4}
    assert list(fast.capabilities.values) == [
        "domain",
        "domain_family",
        "metaphor_type",
        "novelty",
        "pos",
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


def test_a_teacher_runs_on_torch_where_the_fast_path_cannot(teacher, monkeypatch):
    monkeypatch.setattr(store, "packed_engine", lambda file: None)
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


def test_a_pointer_decodes_what_its_loss_rewards_within_each_sentence():
    torch.manual_seed(0)
    head, sentences = Pointer(1, size=4), [list("abc"), list("d"), list("efghijklmnopqrstuvwxyz")]
    outputs, rows = torch.randn(26, head.linear.out_features) * 9, list(stretches(sentences))
    found = head.columns("topic", outputs.numpy(), sentences)["topic"]
    assert found[3] is None and len(set(found)) > 5
    for sentence, row in zip(sentences, rows, strict=True):
        for own, place in enumerate(range(row.start, row.stop)):
            choices = [range(0) if n == own else range(n, n + 1) for n in range(len(sentence))]
            best = min(choices, key=lambda each: head.loss_of([place], [each], rows)(outputs))
            assert found[place] == (best[0] if best else None)


def test_a_domain_head_learns_only_the_lexicons_words_that_have_one_sense():
    words = ("growth", "wins", "xyzzy", "growth", "growth")
    targets = tuple(Target(n, int(n == 4), pos="VERB" if n == 1 else "NOUN") for n in range(5))
    uses = [row.targets[0] for row in lexicon_uses([Sentence(words, targets)])]
    assert [(use.index, use.domain) for use in uses] == [(4, "PLANT"), (0, "PLANT")]


def test_a_regression_takes_inputs_on_any_scale():
    torch.manual_seed(0)
    x = torch.randn(200, 2) * torch.tensor([50, 0.1]) + 7
    y = x @ torch.tensor([[0.02], [-10.0]]) + 3
    layer = regression(x, y, torch.nn.functional.mse_loss, 1e-6)
    assert layer.weight[0].tolist() == pytest.approx([0.02, -10], rel=0.01)
    assert layer(x) == pytest.approx(y, abs=0.02)


def test_a_domain_with_no_word_is_fitted_to_the_word_most_like_its_targets():
    vectors = {"the": [0, 0], "tax": [-1, -1], "war": [3, 0], "siege": [2.5, 0.2]}
    vectors |= {"flu": [0, 3], "plague": [0.2, 2.5]}

    def alone(sentences):
        return torch.tensor([vectors[word] for each in sentences for word in each]).float()

    named = [
        Sentence(("the", "tax", word), (Target(2, 1, domain=domain),), domain=domain)
        for word, domain in (("war", "WAR"), ("flu", "DISEASE"))
    ]
    unnamed = [Sentence(("tax", "siege", "plague"), (), domain=d) for d in ("WAR", "DISEASE")]
    found = with_words_inferred(named + unnamed, Domain(2), alone)
    assert [row.targets[0].index for row in found] == [2, 2, 1, 2]
    with pytest.raises(ConfigurationError, match="some rows must name their word"):
        with_words_inferred(unnamed, Domain(2), alone)


@pytest.mark.parametrize(
    "path",
    sorted(configs.SHIPPED.glob("shipped/*.jsonnet")),
    ids=lambda p: f"{p.parent.name}/{p.stem}",
)
def test_each_head_that_a_shipped_recipe_shows_has_a_source(path):
    config = configs.read_config(path)
    heads = config["model"].get("word_values", {})
    taught = {each["to"] for each in config["dataset_reader"].get("mixed_in", []) if "to" in each}
    trained = {n for n, head in heads.items() if not (head.get("fit") or head.get("training_only"))}
    if start := config["model"].get("pretrained_file", "").removesuffix(".safetensors"):
        earlier = configs.SHIPPED / f"shipped/{start}.jsonnet"
        trained -= (
            configs.read_config(earlier)["model"]["word_values"].keys()
            if earlier.exists()
            else set()
        )
    assert trained <= taught <= heads.keys()


def read(folder, *sources):
    reader = DatasetReader.from_params(Params({"type": "metaphor_mixture", "mixed_in": [*sources]}))
    return [
        (" ".join(each["metadata"]["words"]), each["tags"].labels, each["metadata"]["given"].values)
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
    with pytest.raises(MetaphorError, match="strict.csv: has no values for the head novelty"):
        read(folder, {"data": strict, "to": "novelty"})


def test_a_domain_with_no_word_goes_to_the_metaphor_that_fits_it():
    heads, number = {"domain": Domain(4)}, list(domains.families()).index("WAR")
    outputs = torch.zeros(4, domains.LCC_COUNT)
    outputs[[1, 2], number] = 3.0
    outputs.requires_grad_()
    found = {"logits": torch.tensor([[9.0], [-9.0], [9.0], [9.0]]), "domain": outputs}
    given = HeadLabels({"domain": {ANY_WORD: "WAR"}})
    metadata = [{"words": ["a"]}, {"words": ["b", "c", "d"], "given": given}]
    sum(value_losses.from_data(heads, found, metadata)).backward()
    assert outputs.grad.any(1).tolist() == [False, False, True, False]
    with pytest.raises(ConfigurationError, match="for domain, which is not in word_values"):
        list(value_losses.from_data({}, found, metadata))


def test_a_domain_is_given_only_when_it_is_sure_and_named():
    names = list(domains.families())
    outputs = numpy.zeros((3, len(names)))
    outputs[[0, 1, 2], [names.index("BATTLE"), names.index("BATTLE"), names.index("OTHER")]] = (
        9,
        4,
        9,
    )
    assert head_decoding.domain("domain", outputs, sure=0.7) == {
        "domain": ["BATTLE", None, None],
        "domain_family": ["war", None, None],
    }


def test_a_start_of_another_shape_is_refused(teacher, roberta):
    settings = tiny.config("embodiedbert_tagger_lora", roberta)["model"]
    with pytest.raises(ConfigurationError, match="do not fit"):
        Model.from_params(Params(settings | {"pretrained_file": str(teacher)}), vocab=Vocabulary())
