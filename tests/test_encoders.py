import os
import socket
import sqlite3
import subprocess
import sys

import pytest
import torch
import transformers
from allennlp.data import Token, Vocabulary
from allennlp.data.token_indexers import (
    PretrainedTransformerIndexer,
    PretrainedTransformerMismatchedIndexer,
)

from metaphor_allennlp import MetaphorError, hub
from metaphor_allennlp.data.indexers import word_pieces
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.basic_meaning import LiteralUses, WordAlone
from metaphor_allennlp.modules.frozen_encoder import FrozenEncoder
from metaphor_allennlp.modules.tuned_encoder import TunedEncoder
from metaphor_allennlp.modules.vector_cache import VectorCache

WORDS = ["the", "kettle", "boiled", "the", "Beans", "."]


@pytest.fixture(params=["bert", "roberta"])
def encoder(request):
    return request.getfixturevalue(request.param)


def frozen_vectors(embedder, words):
    split = word_pieces(embedder.model_name, words)
    return embedder(torch.tensor([list(map(len, split))]), torch.tensor([sum(split, [])]))[0]


def plain_transformers(encoder, words):
    """The piece ids of the sentence as one string, and each layer's mean vector for each word."""
    text = "".join(f" {word}" for word in words)
    encoding = transformers.AutoTokenizer.from_pretrained(encoder)(text, return_tensors="pt")
    model = transformers.AutoModel.from_pretrained(encoder)
    layers = torch.cat(model(**encoding, output_hidden_states=True).hidden_states)
    spans = [slice(*encoding.word_to_tokens(index)) for index in range(len(words))]
    vectors = torch.stack([layers[:, span].mean(1) for span in spans], 1)
    return encoding["input_ids"][0, 1:-1].tolist(), vectors


def test_pieces_and_vectors_match_plain_transformers(encoder):
    ids, layers = plain_transformers(encoder, WORDS)
    split = word_pieces(encoder, WORDS)
    assert sum(split, []) == ids

    mixed = frozen_vectors(FrozenEncoder(encoder, bands=None, precision="float32"), WORDS)
    assert torch.allclose(mixed, layers.mean(0), atol=2e-3)
    first = frozen_vectors(FrozenEncoder(encoder, layers=[0], precision="float32"), WORDS)
    assert torch.allclose(first, layers[0], atol=2e-3)

    vectors, _ = TunedEncoder(encoder, "float32").eval()([ids, ids[:2]])
    tuned = pieces.mean_of_pieces(vectors[0], torch.tensor(list(map(len, split))))
    assert torch.allclose(tuned, layers[-1], atol=1e-5)


def test_special_pieces_in_the_text_stay_text(encoder):
    tokenizer = hub.load_tokenizer(encoder)
    ids = sum(word_pieces(encoder, [tokenizer.sep_token, tokenizer.pad_token]), [])
    assert tokenizer.sep_token_id not in ids and tokenizer.pad_token_id not in ids


def test_allennlps_own_indexers_still_work(encoder):
    tokens = [Token(word) for word in WORDS]
    whole = PretrainedTransformerMismatchedIndexer(encoder).tokens_to_indices(tokens, Vocabulary())
    assert len(whole["offsets"]) == len(WORDS)
    indexer = PretrainedTransformerIndexer(encoder, max_length=6)
    folded = indexer.tokens_to_indices(
        indexer._allennlp_tokenizer.tokenize("a b c d e"), Vocabulary()
    )
    assert folded["token_ids"].count(hub.load_tokenizer(encoder).sep_token_id) > 1


@pytest.mark.parametrize("length", [1, 7, 8, 9, 14, 15, 100])
def test_windows_keep_every_piece_once(length):
    numbers = list(range(length))
    plan = pieces.windows(length, 8)
    assert [n for window in plan for n in numbers[window.seen][window.kept]] == numbers
    assert all(len(numbers[window.seen]) == min(length, 8) for window in plan)


def test_a_cached_sentence_is_not_encoded_again(bert, empty_cache, monkeypatch):
    expected = frozen_vectors(FrozenEncoder(bert, cache=False), WORDS)
    assert not empty_cache.exists()
    assert frozen_vectors(FrozenEncoder(bert), WORDS).equal(expected)
    monkeypatch.setattr(transformers.BertModel, "forward", None)
    assert frozen_vectors(FrozenEncoder(bert), WORDS).equal(expected)
    with pytest.raises(TypeError):
        frozen_vectors(FrozenEncoder(bert), WORDS[1:])


def test_new_weights_in_the_same_folder_miss_the_cache(bert, tmp_path):
    model = transformers.AutoModel.from_pretrained(bert)
    hub.load_tokenizer(bert).save_pretrained(tmp_path)
    results = []
    for _ in range(2):
        torch.nn.init.normal_(model.embeddings.word_embeddings.weight)
        model.save_pretrained(tmp_path)
        results.append(frozen_vectors(FrozenEncoder(str(tmp_path)), WORDS))
    assert not torch.allclose(*results, atol=0.1)


def test_the_cache_keeps_to_its_cap(empty_cache, monkeypatch):
    monkeypatch.setenv("METAPHOR_CACHE_GB", "0.001")
    cache = VectorCache()
    for number in range(200):
        cache.put({str(number): torch.zeros(10_000)})
    assert cache.get("0") is None and cache.get("199") is not None
    assert cache._store.volume() < 1.1e6


def test_a_damaged_entry_counts_as_missing(empty_cache):
    (cache := VectorCache()).put({"key": torch.ones(8)})
    with sqlite3.connect(empty_cache / "encodings" / "cache.db") as database:
        database.execute("UPDATE Cache SET value = substr(value, 1, 12)")
    assert cache.get("key") is None


WRITER = """
import itertools, sys, torch
from metaphor_allennlp.modules.vector_cache import VectorCache
cache = VectorCache()
for n in itertools.count():
    cache.put({str(n % 50): torch.full((20000,), n % 50)})
    if n == 60:
        print(flush=True)
"""


def test_two_writers_killed_at_work_leave_whole_entries(empty_cache):
    command = [sys.executable, "-c", WRITER]
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    started = [writer.stdout.readline() for writer in writers]
    for writer in writers:
        writer.kill()
        writer.communicate()
    assert all(started)
    cache = VectorCache()
    assert all(cache.get(str(n)).tolist() == [n] * 20000 for n in range(50))


def test_adapters_alone_are_saved(roberta):
    tuned = TunedEncoder(roberta, adapter_rank=2)
    assert tuned.state_dict() and all("lora" in name for name in tuned.state_dict())


def test_a_literal_use_is_left_out_of_its_own_basic_meaning(roberta):
    sentences = [["we", "boiled"], ["he", "Boiled"], ["anger", "boiled"]]
    literal = torch.tensor([True, True, True, True, True, False])
    meaning = LiteralUses(roberta, precision="float32")
    meaning.study([(sentences, literal)])
    uses = meaning._encode(sentences)
    alone = WordAlone(roberta, precision="float32")(sentences)

    in_training = meaning(sentences, literal)
    expected = [alone[0], uses[3], alone[2], uses[1], alone[4], (uses[1] + uses[3]) / 2]
    assert torch.allclose(in_training, torch.stack(expected), atol=5e-3)
    assert torch.allclose(meaning([["boiled"]])[0], expected[5], atol=5e-3)


def test_a_hub_that_never_answers(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_ETAG_TIMEOUT": "1",
            "HF_HUB_OFFLINE": "0",
        }
        program = "from metaphor_allennlp import hub; hub.encoder_folder('some/encoder')"
        command = [sys.executable, "-c", program]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, timeout=120)
    assert b"ReadTimeout" in done.stderr and b"hf download some/encoder" in done.stderr


def test_a_folder_that_is_no_encoder(tmp_path):
    with pytest.raises(MetaphorError, match="needs config.json and model.safetensors"):
        hub.encoder_folder(str(tmp_path))
