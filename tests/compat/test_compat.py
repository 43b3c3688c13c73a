"""What is changed for AllenNLP is not changed for other code in the process."""

import importlib.util
import os
import subprocess
import sys

import huggingface_hub
import pytest
import torch
import transformers
from allennlp.common import Params, cached_transformers
from allennlp.common.util import get_spacy_model
from allennlp.training.callbacks import TensorBoardCallback
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.metrics import Auc
from allennlp.training.optimizers import Optimizer

from metaphor_allennlp import MetaphorError


def test_other_libraries_are_left_alone(bert):
    assert cached_transformers.get_tokenizer(bert).encode_plus("a", "b")["input_ids"]
    assert not hasattr(transformers.AutoTokenizer.from_pretrained(bert), "encode_plus")
    assert not hasattr(transformers, "AdamW") and not hasattr(huggingface_hub, "Repository")
    assert torch.optim.lr_scheduler.ReduceLROnPlateau.__module__ == "torch.optim.lr_scheduler"


def test_parts_whose_library_has_changed_still_work():
    weight = torch.nn.Parameter(torch.ones(1))
    settings = Params({"type": "huggingface_adamw", "lr": 1})
    optimizer = Optimizer.from_params(settings, model_parameters=[("weight", weight)])
    settings = Params({"type": "reduce_on_plateau", "patience": 0, "factor": 0.5})
    scheduler = LearningRateScheduler.from_params(settings, optimizer=optimizer)
    for _ in range(2):
        scheduler.step(1.0)
    assert optimizer.param_groups[0]["lr"] == 0.5


def test_a_part_gets_its_optional_package_when_it_is_used():
    (metric := Auc())(torch.tensor([0.1, 0.4, 0.3, 0.8]), torch.tensor([0, 0, 1, 1]))
    assert metric.get_metric() == 0.75


def test_a_part_names_the_optional_package_that_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(MetaphorError, match="pip install tensorboardX"):
        TensorBoardCallback(str(tmp_path))


@pytest.mark.parametrize("first", ["", "import huggingface_hub.constants; "])
def test_the_hub_is_told_nothing_of_torch_or_of_other_tools(first):
    code = (
        f"{first}import metaphor_allennlp, huggingface_hub.utils as u; print(u.build_hf_headers())"
    )
    clean = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    headers = subprocess.check_output([sys.executable, "-c", code], env=clean, text=True)
    assert "hf_hub/" in headers and "torch" not in headers and "agent/" not in headers


def test_no_spacy_pipeline_is_downloaded_when_offline():
    with pytest.raises(MetaphorError, match="METAPHOR_OFFLINE forbids downloading it"):
        get_spacy_model("xx_no_such_pipeline")
