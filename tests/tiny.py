"""Tiny encoders with random weights, and the shipped configs cut down to use them."""

import json
import string
from functools import cache
from pathlib import Path

import torch
import transformers
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.predictors import Predictor
from tokenizers.pre_tokenizers import ByteLevel

import metaphor_allennlp.plugin  # noqa: F401
from metaphor_allennlp.experiments import configs

FIXTURES = Path(__file__).parent.parent / "fixtures"
VERBS = FIXTURES / "verbs.csv"
WIDTH = 16
SIZES = {
    "hidden_size": WIDTH,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "max_position_embeddings": 64,
}


def save_bert(folder):
    words = [line.split(",")[0].lower() for line in (FIXTURES / "norms.csv").read_text().split()]
    characters = string.ascii_letters + string.punctuation
    names = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *characters]
    names += [f"##{letter}" for letter in string.ascii_letters]
    vocab = {name: number for number, name in enumerate(names)}
    transformers.BertTokenizer(vocab=vocab, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(vocab), **SIZES)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def save_roberta(folder, seed=0, **options):
    merges = [("Ġ", "t"), ("h", "e"), ("Ġt", "he"), ("e", "d"), ("Ġ", "b")]
    names = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    vocab = {name: number for number, name in enumerate(names + [a + b for a, b in merges])}
    transformers.RobertaTokenizer(vocab=vocab, merges=merges, **options).save_pretrained(folder)
    torch.manual_seed(seed)
    config = transformers.RobertaConfig(vocab_size=len(vocab), **SIZES)
    transformers.RobertaModel(config).save_pretrained(folder)
    return str(folder)


def _save(folder, config):
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(config)
    for name, weight in model.named_parameters():
        if "final_norm" in name:  # Else it would change nothing.
            torch.nn.init.normal_(weight)
    model.save_pretrained(folder)
    return str(folder)


def save_distilbert(folder):
    size = transformers.AutoConfig.from_pretrained(save_bert(folder)).vocab_size
    sizes = {"dim": WIDTH, "n_layers": 2, "n_heads": 2, "hidden_dim": 32}
    return _save(folder, transformers.DistilBertConfig(vocab_size=size, **sizes))


def save_modernbert(folder):
    size = transformers.AutoConfig.from_pretrained(
        save_roberta(folder, add_prefix_space=True)
    ).vocab_size
    ids = {
        f"{n}_token_id": i for n, i in [("cls", 0), ("bos", 0), ("pad", 1), ("sep", 2), ("eos", 2)]
    }
    sizes = SIZES | {"num_hidden_layers": 4}
    return _save(folder, transformers.ModernBertConfig(vocab_size=size, **sizes, **ids))


def save_xlm(folder):
    special = [(name, 0.0) for name in ("<s>", "<pad>", "</s>", "<unk>", "<mask>")]
    vocab = special + [(piece, -5.0) for piece in "\u2581" + string.ascii_letters + "./<>"]
    transformers.XLMRobertaTokenizer(vocab=vocab).save_pretrained(folder)
    return _save(folder, transformers.XLMRobertaConfig(vocab_size=len(vocab), **SIZES))


@cache
def _evaluated(path, _text):
    """Jsonnet takes longer than a tiny training does."""
    return configs.read_config(path)


def shrunk(config, encoder):
    """A config with a tiny encoder, and fixtures for lexicons."""

    def shrink(node):
        if isinstance(node, list):
            return [shrink(item) for item in node]
        if not isinstance(node, dict):
            return node
        node = {key: shrink(value) for key, value in node.items()}
        small = {"model_name": encoder, "vocabulary_of": encoder, "precision": "float32"}
        node |= {key: value for key, value in small.items() if key in node}
        if node.get("layers"):
            node["layers"] = [1, 2] if len(node["layers"]) > 1 else node["layers"]
        if node.get("type") == "contrast_tagger":
            node.pop("pretrained_file", None)
            node.pop("teacher", None)
        node.pop("guide", None)
        node.pop("depth", None)
        if node.get("description"):
            node["description"] |= {"layer": 1, "pretrained_file": str(FIXTURES / "norms.csv")}
        node.pop("fit", None)
        if "mixed_in" in node:
            node["mixed_in"] = []
        if "projection" in node:
            node["projection"] |= {"pretrained_file": None, "hidden_dims": [8, 8]}
        if "dictionary" in node:
            node["dictionary"] = str(FIXTURES / "definitions.csv")
        if "input_size" in node:
            node["input_size"] += WIDTH - 1024
        if node.get("type") == "glove":
            node |= {"pretrained_file": str(FIXTURES / "vectors.txt"), "embedding_dim": 4}
        if node.get("type") == "lancaster_norms" and "pretrained_file" in node:
            node["pretrained_file"] = str(FIXTURES / "norms.csv")
        return node

    return shrink(config)


def config(name, encoder, **overrides):
    """A shipped config with a tiny encoder, fixtures for data and lexicons, and one epoch."""
    path = configs.SHIPPED / f"{name}.jsonnet"
    cut = shrunk(_evaluated(path, path.read_text()), encoder)
    for part, key in configs.DATA_KEYS.items():
        norms = str(name).startswith("sensorimotor")
        cut[key] = f"{FIXTURES / 'norms.csv'}/{part}" if norms else str(VERBS)
    cut["trainer"]["num_epochs"] = 1
    cut["evaluate_on_test"] = True
    return configs.with_overrides(cut, overrides)


def write_config(folder, name, encoder, **overrides):
    path = Path(folder, f"{name}.jsonnet")
    path.write_text(json.dumps(config(name, encoder, **overrides)))
    return path


def predictor(name, encoder, **overrides):
    """A predictor with untrained weights."""
    params = Params(config(name, encoder, **overrides))
    torch.manual_seed(0)
    model = Model.from_params(params["model"], vocab=Vocabulary())
    reader = DatasetReader.from_params(params["dataset_reader"])
    return Predictor.by_name(model.default_predictor)(model, reader)
