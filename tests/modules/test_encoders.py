import pytest
import tiny
import torch
import transformers
from allennlp.data import Token, Vocabulary
from allennlp.data.token_indexers import (
    PretrainedTransformerIndexer,
    PretrainedTransformerMismatchedIndexer,
)

from metaphor_allennlp.data import hub
from metaphor_allennlp.data.token_indexers.pieces import word_pieces
from metaphor_allennlp.detection.engines.pieces import windows
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.basic_meaning import FirstSense, LiteralUses, WordAlone
from metaphor_allennlp.modules.token_embedders.frozen_encoder import FrozenEncoder
from metaphor_allennlp.modules.tuned_encoder import TunedEncoder

WORDS = ["the", "kettle", "boiled", "the", "Beans", "."]


@pytest.fixture(scope="module", params=["bert", "roberta", "distilbert", "modernbert", "xlm"])
def encoder(request, tmp_path_factory):
    return getattr(tiny, f"save_{request.param}")(tmp_path_factory.mktemp(request.param))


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
    for layer, expected in enumerate(layers):
        found = frozen_vectors(FrozenEncoder(encoder, layers=[layer], precision="float32"), WORDS)
        assert torch.allclose(found, expected, atol=2e-3)

    vectors, _ = TunedEncoder(encoder, "float32").eval()([ids, ids[:2]])
    tuned = pieces.mean_of_pieces(vectors[0], torch.tensor(list(map(len, split))))
    assert torch.allclose(tuned, layers[-1], atol=1e-5)


def test_dropout_is_the_configs_whatever_the_family_calls_it(encoder):
    def varies(dropout):
        tuned = TunedEncoder(encoder, "float32", dropout=dropout)
        return not tuned([[7, 8, 9]])[0][0].equal(tuned([[7, 8, 9]])[0][0])

    assert varies(0.5) and not varies(0)


def test_special_pieces_in_the_text_stay_text(encoder):
    tokenizer = hub.load_tokenizer(encoder)
    ids = sum(
        word_pieces(encoder, [tokenizer.cls_token, f"a{tokenizer.sep_token}", tokenizer.pad_token]),
        [],
    )
    assert not {tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id} & set(ids)


@pytest.mark.parametrize("encoder", ["bert", "roberta"], indirect=True)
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
    plan = windows(length, 8)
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


def test_adapters_alone_are_saved(roberta):
    tuned = TunedEncoder(roberta, adapter_rank=2)
    assert tuned.state_dict() and all("lora" in name for name in tuned.state_dict())


def test_a_literal_use_is_left_out_of_its_own_basic_meaning(roberta):
    sentences = [["we", "boiled"], ["he", "Boiled"], ["anger", "boiled"]]
    literal = torch.tensor([True, True, True, True, True, False])
    meaning = LiteralUses(roberta, precision="float32")
    meaning.read_training_data([(sentences, literal)])
    uses = meaning._encode(sentences)
    alone = WordAlone(roberta, precision="float32")(sentences)

    in_training = meaning(sentences, literal)
    expected = [alone[0], uses[3], alone[2], uses[1], alone[4], (uses[1] + uses[3]) / 2]
    assert torch.allclose(in_training, torch.stack(expected), atol=5e-3)
    assert torch.allclose(meaning([["boiled"]])[0], expected[5], atol=5e-3)


def test_a_word_is_read_before_its_first_definition(roberta):
    meaning = FirstSense(roberta, str(tiny.FIXTURES / "definitions.csv"), precision="float32")
    expected = meaning._encode([["eggs"], ["boiled", ":", "to", "bubble", "with", "heat"]])[:2]
    assert meaning([["Eggs", "boiled"]]).equal(expected)
