import copy
import json
import math
from pathlib import Path

import pytest
import tiny
import torch
from allennlp.common.testing import ModelTestCase
from allennlp.data import Batch, Vocabulary
from allennlp.predictors import Predictor

import metaphor_allennlp
from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.lexicons.norms import DIMENSIONS
from metaphor_allennlp.data import hub
from metaphor_allennlp.data.dataset_readers.sequence import SequenceReader
from metaphor_allennlp.data.dataset_readers.target import TargetReader
from metaphor_allennlp.data.samplers.by_pieces import BucketByPieces, MaxPieces
from metaphor_allennlp.data.token_indexers.pieces import WordPiecesIndexer
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.experiments import configs, runs
from metaphor_allennlp.shipping.packing.archives import write_archive

DETECTORS = ["bilstm_ve", "classifier_ve", "crf_ve", "embodiedbert", "embodiedbert_tagger"]
PLAIN_LOADER = {"data_loader": {"batch_size": 12}}


class TestEachModel(ModelTestCase):
    @pytest.mark.parametrize(
        "name",
        [*DETECTORS, "embodiedbert_tagger_lora", "embodiedbert_tagger_literal", "sensorimotor"],
    )
    def test_trains_saves_and_loads(self, name, bert):
        overrides = PLAIN_LOADER | {"trainer.num_epochs": 2}
        path = tiny.write_config(self.TEST_DIR, name, bert, **overrides)
        # Softmax ignores a bias that is added to every key.
        keys = {
            f"{encoder}.transformer.encoder.layer.{layer}.attention.self.key.bias"
            for encoder in ("encoder", "sentence_encoder", "word_encoder")
            for layer in (0, 1)
        }
        self.ensure_model_can_train_save_and_load(path, gradients_to_ignore=keys)


@pytest.mark.parametrize("name", sorted(path.stem for path in configs.SHIPPED.glob("*.jsonnet")))
def test_every_shipped_config_trains(name, bert, tmp_path):
    metrics = runs.train(tiny.config(name, bert), tmp_path / "run")
    assert 0 < metrics["training_loss"] < math.inf
    if name.startswith("sensorimotor"):
        assert {"test_pearson_mean", "test_pearson_by_word", "test_pearson_head"} <= metrics.keys()
    else:
        assert metrics["test_count"] == 12


def test_the_stock_crf_tagger_takes_our_reader(bert, tmp_path):
    vocabulary = {"tokens_to_add": {"labels": ["literal", "metaphor"]}}
    stock = {"model.type": "crf_tagger", "trainer.validation_metric": "-loss"}
    config = tiny.config("crf_ve", bert, vocabulary=vocabulary, **stock)
    assert runs.train(config, tmp_path / "run")["test_loss"] > 0


@pytest.mark.parametrize(
    "name", ["bilstm_ve", "classifier_ve", "embodiedbert", "embodiedbert_tagger"]
)
def test_a_model_can_learn_its_training_data(name, bert, tmp_path):
    fast = {"trainer.num_epochs": 60, "trainer.optimizer": {"type": "fused_adamw", "lr": 0.01}}
    config = tiny.config(name, bert, **fast, **{"trainer.checkpointer": None})
    assert runs.train(config, tmp_path / "run")["test_f1"] == 1


def request(words, index):
    return {"words": words, "target_index": index}


@pytest.mark.parametrize("name", DETECTORS)
def test_results_are_equal_alone_and_in_a_batch(name, roberta):
    predictor = tiny.predictor(name, roberta)
    requests = [
        request(["Prices", "climbed"], 1) | {"pos": "VERB"},
        request(["In", "May", ",", "the", "lake", "froze", "overnight", "."], 5),
        request(["word"] * 90, 80),
    ]
    for single, batched in zip(requests, predictor.predict_batch_json(requests), strict=True):
        alone = predictor.predict_json(single)
        assert alone["scores"] == pytest.approx(batched["scores"], abs=1e-4)
        assert [len(alone[key]) for key in ("tags", "scores", "offsets")] == [
            len(alone["words"])
        ] * 3


@pytest.mark.parametrize("name", DETECTORS)
def test_a_target_at_word_400_is_read(name, roberta):
    predictor = tiny.predictor(name, roberta)

    def score(before, target):
        return predictor.predict_json(request([*["so"] * 399, before, target, "so"], 400))[
            "scores"
        ][400]

    assert len({score("we", "boiled"), score("we", "sank"), score("he", "boiled")}) == 3


@pytest.mark.parametrize("name", DETECTORS)
@pytest.mark.parametrize("odd", ["", "\u200b", "\ud800"])
def test_words_without_pieces_give_finite_gradients(name, odd, bert):
    predictor = tiny.predictor(name, bert)
    reader, model = predictor._dataset_reader, predictor._model.train()
    labels = (1, 1) if isinstance(reader, TargetReader) else ([0, 1, 0],)
    instance = reader.text_to_instance(["we", odd, odd], *labels)
    reader.apply_token_indexers(instance)
    (batch := Batch([instance])).index_instances(Vocabulary())
    model(**batch.as_tensor_dict())["loss"].backward()
    gradients = [p.grad for p in model.parameters() if p.grad is not None]
    assert gradients and all(torch.isfinite(gradient).all() for gradient in gradients)


def test_offsets_slice_the_sentence(bert):
    sentence = "  A laid-back\u00a0café didn't\nboil—at all."
    result = tiny.predictor("bilstm_ve", bert).predict(sentence)
    assert result["words"] == [
        "A",
        "laid-back",
        "café",
        "did",
        "n't",
        "boil",
        "—",
        "at",
        "all",
        ".",
    ]
    assert [sentence[start:end] for start, end in result["offsets"]] == result["words"]


def test_predictions_explain_themselves(roberta):
    target = tiny.predictor("embodiedbert", roberta).predict("Her anger boiled .", 2)
    assert tuple(target["basic"]) == tuple(target["contextual"]) == DIMENSIONS
    assert target["scores"] == [0, 0, target["score"], 0]

    words = tiny.predictor("embodiedbert_tagger", roberta).predict("boiled eggs boiled")
    assert words["basic"][0] == words["basic"][2] != words["basic"][1]
    assert words["contextual"][0] != words["contextual"][2]
    assert json.dumps(words) and "basic" not in tiny.predictor("melbert", roberta).predict("a", 0)


def test_the_sentence_encoder_sees_the_target_its_clause_and_its_pos(bert):
    model = tiny.predictor("embodiedbert", bert)._model
    words = ["may", ",", "we", "planted", "beans", ",", "again"]
    metadata = TargetReader().text_to_instance(words, 3, pos="V")["metadata"]
    ids, marks, target = model._marked_input(list(range(10, 17)), list(range(8)), 3, metadata)
    assert ids[7:] == hub.load_tokenizer(bert).convert_tokens_to_ids(["[SEP]", "V"])
    assert (marks, target) == ([0, 0, 2, 1, 2, 0, 0, 3, 3], slice(3, 4))


def test_the_authors_code_shares_one_encoder(roberta):
    assert tiny.predictor("embodiedbert", roberta)._model.word_encoder is not None
    assert tiny.predictor("embodiedbert_authors_code", roberta)._model.word_encoder is None


def test_unlabelled_data_cannot_be_scored(tmp_path):
    (tmp_path / "rows.csv").write_text("sentence,target,verdict\nWe ran,ran,1\n")
    with pytest.raises(MetaphorError, match="1 of 1 have none"):
        list(SequenceReader().read(tmp_path / "rows.csv"))


def test_leave_out(tmp_path):
    rows = "".join(f"t,{number},word{number},0,0\n" for number in range(4))
    (tmp_path / "rows.csv").write_text(f"text_idx,sentence_idx,sentence,verb_idx,label\n{rows}")
    instances = SequenceReader(leave_out={"t": (1, 2)}).read(tmp_path / "rows.csv")
    assert [each["metadata"]["words"] for each in instances] == [["word0"], ["word3"]]


@pytest.mark.parametrize(
    ("sampler", "expected"),
    [
        (BucketByPieces(2, padding_noise=0), [[0, 3], [1, 2]]),
        (MaxPieces(8, padding_noise=0), [[0], [1, 2], [3]]),
        (MaxPieces(1, padding_noise=0), [[0], [1], [2], [3]]),
    ],
)
def test_batches_are_bucketed_by_pieces(bert, sampler, expected):
    reader = SequenceReader({"pieces": WordPiecesIndexer(bert)})
    instances = [reader.text_to_instance(s.split()) for s in ("zzzzzz", "zz", "z z z", "z zzzzzz")]
    for instance in instances:
        reader.apply_token_indexers(instance)
        instance.index_fields(Vocabulary())
    assert sorted(sampler.get_batch_indices(instances)) == expected


def test_the_output_reads_the_named_embedder_beside_the_states(bert):
    predictor = tiny.predictor("rnn_hg", bert)
    model, seen = predictor._model, []
    for module in (model.text_field_embedder._token_embedders["glove"], model.dropout):
        module.register_forward_hook(lambda _, inputs, output: seen.append(output))
    predictor.predict((tiny.FIXTURES / "vectors.txt").read_text().split()[0])
    assert seen[0].any() and seen[1][..., -4:].equal(seen[0].float())


def test_word_features_reach_the_scores(roberta):
    embedders = {"seen": {"type": "visibility", "embedding_dim": 4}}
    changes = {
        "dataset_reader.token_indexers.seen": {"type": "word_keys"},
        "model.word_features": {"token_embedders": embedders},
    }
    predictor = tiny.predictor("embodiedbert_tagger", roberta, **changes)
    before = predictor.predict("The dog chased an idea")
    predictor._model.feature_map.weight.data.zero_()
    after = predictor.predict("The dog chased an idea")
    assert all(a != b for a, b in zip(before["scores"], after["scores"], strict=True))
    assert before["basic"] == after["basic"]  # The values describe the word, not its features.


def test_a_student_learns_its_teachers_scores_and_not_the_labels(allennlp, roberta, tagger):
    assert allennlp("export-model", tagger)[0] == 0
    teacher = packed.load("model.safetensors")
    teacher.weights["head.output.bias"] += 2
    packed.save(teacher, Path("sure.safetensors"))
    fast = {"trainer.num_epochs": 15, "trainer.optimizer": {"type": "fused_adamw", "lr": 0.003}}
    config = tiny.config("shipped/base", roberta, **fast, validation_data_path=None)
    config["model"]["teacher"] = {"pretrained_file": "sure.safetensors", "share": 1}
    runs.train(config, Path("student"))
    text = " ".join(read_sentences(tiny.VERBS)[0].words)
    taught, learned = (
        metaphor_allennlp.load(model, precision="float32")(text)[0].scores
        for model in ("sure.safetensors", "student")
    )
    assert min(taught[:-1]) > 0.8 and learned == pytest.approx(taught, abs=0.1)


def test_remembered_basic_meanings_follow_the_weights(roberta):
    predictor = tiny.predictor("embodiedbert", roberta)
    model, passes = predictor._model, []
    model.word_encoder.register_forward_hook(lambda *_: passes.append(1))

    def basic():
        return predictor.predict_json({"words": ["anger", "boiled"], "target_index": 1})["basic"]

    first, state = basic(), copy.deepcopy(model.state_dict())
    assert basic() == first and len(passes) == 1
    model.train()
    model.word_encoder.transformer.get_input_embeddings().weight.data.normal_()
    model.eval()
    assert basic() != first
    model.load_state_dict(state)
    assert basic() == first


def test_a_per_target_classifier_that_0_2_started_from_a_tagger_still_opens(roberta, tmp_path):
    runs.train(tiny.config("embodiedbert", roberta), tmp_path)
    request = {"words": ["her", "anger", "boiled"], "target_index": 2}
    expected = Predictor.from_path(tmp_path).predict_json(request)
    config = json.loads((tmp_path / "config.json").read_text())
    config["model"]["pretrained_file"] = "runs/embodiedbert_start"
    (tmp_path / "config.json").write_text(json.dumps(config))
    write_archive(tmp_path)
    for stored in (tmp_path, tmp_path / "model.tar.gz"):
        assert Predictor.from_path(stored).predict_json(request) == expected
