"""Importance sampling of targets."""

import random

import pytest
import tiny
import torch
from allennlp.data import Batch, Vocabulary

from metaphor_allennlp.compat import scoped
from metaphor_allennlp.core.storage import read_json
from metaphor_allennlp.data.dataset_readers.target import TargetReader
from metaphor_allennlp.data.samplers.importance import ImportanceSampled
from metaphor_allennlp.models.base import Classifier

WORDS = ["the"] * 60 + ["cut"] * 20 + ["kettle"] * 15 + ["grasp"] * 5
LABELS = [0] * 60 + [1] * 6 + [0] * 29 + [1] * 4 + [0]


@pytest.fixture
def instances():
    reader = TargetReader()
    made = [reader.text_to_instance([w], 0, label) for w, label in zip(WORDS, LABELS, strict=True)]
    for instance in made:
        reader.apply_token_indexers(instance)
        instance.index_fields(Vocabulary())
    return made


def test_the_expected_gradient_is_that_of_the_whole_data(instances):
    sampler, model = ImportanceSampled(0.3, 0.1, batch_size=10), Classifier(Vocabulary())
    groups = torch.tensor([2 * sorted(set(WORDS)).index(word) for word in WORDS])
    groups += torch.tensor(LABELS)
    logits = torch.linspace(-1, 1, 8, requires_grad=True)  # One for each word and label.

    def gradient(indices, weighted):
        batch = Batch([instances[index] for index in indices]).as_tensor_dict()
        arguments = (batch["target_index"], batch["metadata"], batch["label"])
        weight = batch["weight"] if weighted else None
        loss = model._output(logits[groups[indices]], *arguments, weight)["loss"]
        return torch.autograd.grad(loss, logits)[0]

    whole = gradient(list(range(100)), weighted=False)
    weighted, unweighted = [], []
    with scoped.batches_ordered_by(random.Random(0)):
        for _ in range(120):
            batches = list(sampler.get_batch_indices(instances))
            drawn = [index for batch in batches for index in batch]
            assert len(batches) == sampler.get_num_batches(instances) == 3
            assert len(set(drawn)) == 30
            weighted += [gradient(batch, True) for batch in batches]
            unweighted.append(gradient(drawn, False))
    errors = [(torch.stack(each).mean(0) - whole).norm() for each in (weighted, unweighted)]
    assert errors[0] < 0.1 * whole.norm() and errors[1] > 0.5 * whole.norm()


def test_targets_that_the_guide_gets_wrong_are_drawn_more_often():
    sentences = ["He attacked my argument .", "He attacked the soldier .", "We sat in the garden ."]
    reader = TargetReader()
    instances = [reader.text_to_instance(each.split(), 1, 0) for each in sentences * 10]
    plain, guided = (
        ImportanceSampled(0.3, guide=guide, batch_size=10)._rates(instances)
        for guide in (None, "mini")
    )
    assert plain[0] == plain[1] and guided[0] > 1.5 * guided[1]
    assert plain.sum() == pytest.approx(9) and guided.sum() == pytest.approx(9)


def test_a_resumed_run_draws_the_same_targets_and_reports_their_loss(
    allennlp, bert, tmp_path, monkeypatch
):
    changes = {"data_loader.batch_sampler": {"type": "importance_sampled", "share": 0.7}}
    changes["data_loader.batch_sampler"]["batch_size"] = 3
    changes |= {"trainer.num_epochs": 2, "trainer.checkpointer": {"save_every_num_batches": 1}}
    config = tiny.write_config(tmp_path, "embodiedbert_vua18_sampled", bert, **changes)
    stock, steps, losses, stop_at = Classifier._output, [], [], [None]

    def record(model, logits, target_index, metadata, label, weight=None):
        if model.training:
            if len(steps) == stop_at[0]:
                stop_at[0] = None
                raise KeyboardInterrupt
            steps.append(([each["words"] for each in metadata], weight.tolist(), logits.tolist()))
        output = stock(model, logits, target_index, metadata, label, weight)
        losses.extend([output["loss"].item()] if model.training else [])
        return output

    monkeypatch.setattr(Classifier, "_output", record)
    assert allennlp("train", config, "-s", "whole")[0] == 0
    whole = [steps.pop(0) for _ in range(len(steps))]
    stop_at[0] = 4  # Within the second epoch.
    assert allennlp("train", config, "-s", "broken")[0] == 130
    assert allennlp("train", config, "-s", "broken", "--recover")[0] == 0
    assert len(whole) == 6 and steps == whole
    reported = read_json(tmp_path / "broken/metrics_epoch_1.json")["training_loss"]
    assert reported == pytest.approx(sum(losses[-2:]) / 2)  # The steps after the interrupt.
