"""Turns a one-pass tagger into the graphs and settings that `Int8Tagger` runs."""

import gc
import json
from collections.abc import Generator
from itertools import chain
from typing import Any

import numpy
import torch
from allennlp.predictors import Predictor

from metaphor_allennlp import hub
from metaphor_allennlp.corpora.cells import bare
from metaphor_allennlp.corpora.named import read_sentences
from metaphor_allennlp.corpora.sentence import merge_targets
from metaphor_allennlp.data.indexers import WordPiecesIndexer, word_pieces
from metaphor_allennlp.data.readers import SequenceReader
from metaphor_allennlp.int8 import runtime
from metaphor_allennlp.int8.quantising import quantise
from metaphor_allennlp.models.contrast_tagger import ContrastTagger
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.basic_meaning import WordAlone
from metaphor_allennlp.modules.contrasts import Contrast, ContrastHead
from metaphor_allennlp.training.progress import progress_bar

_CALIBRATION_PIECES = 1500

Parts = Generator[tuple[str, numpy.ndarray], None, None]


def can_convert(predictor: Predictor) -> bool:
    """Only parts that are known to survive tracing and rounding: a user's own may not."""
    model, reader = predictor._model, predictor._dataset_reader
    if type(model) is not ContrastTagger or type(reader) is not SequenceReader:
        return False
    return (
        type(reader._token_indexers["pieces"]) is WordPiecesIndexer
        and type(model.basic_meaning) is WordAlone
        and model.basic_meaning.encoder.model_name == model.encoder.model_name
        and model.encoder.transformer.config.model_type in ("bert", "roberta")
        and model.word_features is None
        and model.head.uses_basic_meaning
        and all(type(each).__module__ == Contrast.__module__ for each in model.head.contrasts)
    )


@torch.no_grad()
def convert(predictor: Predictor) -> Parts:
    """The name and content of each part. The predictor's model is used up."""
    model = predictor._model.cpu()
    name, head = model.encoder.model_name, model.head
    tokenizer = hub.load_tokenizer(name)
    vectors = torch.zeros(2, model.encoder.get_output_dim())
    prepared = head.prepare(vectors)
    about = {
        "encoder": name,
        "revision": hub.encoder_revision(name),
        "window": model.encoder.window,
        "mend": predictor._dataset_reader._token_indexers["pieces"]._mend,
        "prepared": sum(part.size(1) for part in prepared),
        "threshold": model._threshold,
        "special": {
            f"{kind}_token_id": getattr(tokenizer, f"{kind}_token_id")
            for kind in ("cls", "sep", "pad", "unk")
        },
    }
    texts = {"about": json.dumps(about), "tokenizer": tokenizer.backend_tokenizer.to_str()}
    yield from ((key, numpy.frombuffer(text.encode(), numpy.uint8)) for key, text in texts.items())

    tuned_table = model.encoder.transformer.get_input_embeddings().weight.requires_grad
    sentences, words = _calibration_text()
    description = "converting the model for this processor, once"
    with hub.quietly(), progress_bar(description, total=4, unit="part") as bar:
        model.encoder.merge_adapters(torch.float32)
        yield from _encoder("sentences", model.encoder.transformer, name, sentences)
        del model.encoder
        gc.collect()
        runtime.release_memory()
        bar.update()
        (layer,) = model.basic_meaning.encoder.layers
        frozen = hub.load_encoder(name, num_hidden_layers=layer)
        yield from _encoder("words", frozen, name, words, with_table=tuned_table)
        del frozen
        bar.update()
        yield "prepare", runtime.compiled(_Prepare(head), [vectors])
        bar.update()
        example = [vectors, vectors.clone(), torch.cat(prepared, -1)]
        yield "decide", runtime.compiled(_Decide(head, [p.size(1) for p in prepared]), example)
        bar.update()


def _calibration_text() -> tuple[list[list[str]], list[list[str]]]:
    """The sample corpus's sentences, some of them run together, and each of its words alone."""
    rows = [list(row.words) for row in merge_targets(read_sentences("sample/train"))]
    sentences = [list(chain(*rows[4 * n : 4 * n + n % 4 + 1])) for n in range(len(rows) // 4)]
    return sentences, [[word] for word in dict.fromkeys(map(bare, chain(*rows)))]


def _encoder(
    part: str, transformer: Any, name: str, texts: list[list[str]], with_table: bool = True
) -> Parts:
    """The table of the pieces' vectors is kept out of the graph, which would double its size."""
    table = transformer.get_input_embeddings().weight.half()
    transformer.set_input_embeddings(None)
    encoder = _Layers(transformer).eval()
    tokenizer, window = hub.load_tokenizer(name), pieces.window_size(hub.load_config(name))
    by_length: dict[int, list[list[int]]] = {}
    left = _CALIBRATION_PIECES
    for words in texts:
        ids = list(chain(*word_pieces(name, words)))[:window]
        if (left := left - len(ids) - 2) > 0:
            by_length.setdefault(len(ids), []).append(ids)

    def inputs(sequences: list[list[int]]) -> list[torch.Tensor]:
        ids, mask = pieces.framed(sequences, tokenizer, torch.device("cpu")).values()
        return [table[ids].float(), mask]

    def calibrate() -> None:
        for sequences in by_length.values():  # No batch has padding, which would be measured too.
            encoder(*inputs(sequences))
            runtime.release_memory()

    quantise(encoder, calibrate, runtime.largest_weight())
    # An example with padding, or the trace would leave out the mask.
    yield part, runtime.compiled(encoder, inputs([[tokenizer.unk_token_id] * n for n in (3, 1)]))
    if with_table:
        yield f"{part}-table", table.numpy()


class _Layers(torch.nn.Module):
    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, vectors: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.transformer(inputs_embeds=vectors, attention_mask=mask).last_hidden_state


class _Prepare(torch.nn.Module):
    """A basic meaning to what the head reads of it, and to any sensorimotor values."""

    def __init__(self, head: ContrastHead) -> None:
        super().__init__()
        self.head = head

    def forward(self, basic: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return torch.cat(self.head.prepare(basic), -1), *self.head.values(basic)


class _Decide(torch.nn.Module):
    """Gives the scores, and any sensorimotor values of the words in their sentences."""

    def __init__(self, head: ContrastHead, widths: list[int]) -> None:
        super().__init__()
        self.head = head
        self.widths = widths

    def forward(
        self, sentence: torch.Tensor, contextual: torch.Tensor, prepared: torch.Tensor
    ) -> tuple[torch.Tensor, ...]:
        logits = self.head.decide(sentence, contextual, prepared.split(self.widths, -1))
        return logits, *self.head.values(contextual)
