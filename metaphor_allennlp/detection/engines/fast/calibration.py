"""Measures the range of each linear layer's inputs on the sample corpus, in float32."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy

from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.labels.sentence import merge_targets
from metaphor_allennlp.core.text.normalising import lookup_key
from metaphor_allennlp.detection.engines.fast import backend, graphs
from metaphor_allennlp.detection.engines.fast.embedding import Embedding
from metaphor_allennlp.detection.engines.fast.encoder_weights import EncoderWeights
from metaphor_allennlp.detection.engines.fast.graph_writer import GraphWriter, Layer
from metaphor_allennlp.detection.engines.packed import Arrays
from metaphor_allennlp.detection.engines.pieces import window_size

_PIECES = 1500


def _sample(part: str) -> list[list[str]]:
    """The sample corpus's `sentences`, some of them run together, or each of its `words` alone."""
    rows = [list(row.words) for row in merge_targets(read_sentences("sample/train"))]
    if part == "words":
        return [[word] for word in dict.fromkeys(map(lookup_key, chain(*rows)))]
    return [list(chain(*rows[4 * n : 4 * n + n % 4 + 1])) for n in range(len(rows) // 4)]


def measure(part: str, weights: EncoderWeights, depth: int, embedding: Embedding) -> Arrays:
    """The lowest, the mean and the highest value of each input to each linear layer."""
    if not depth:
        return {}
    summaries = {}

    def recording(graph: GraphWriter, name: str, inputs: str, layers: Sequence[Layer]) -> list[str]:
        ranges = [graph.node(f"Reduce{kind}", inputs, [0, 1]) for kind in ("Min", "Mean", "Max")]
        summaries[f"{part}.{name}"] = graph.node("Concat", *ranges, axis=1)
        return graphs.float32_linear(graph, name, inputs, layers)

    graph = GraphWriter()
    graphs.encoder(graph, weights, depth, recording, "float32")
    session = backend.Session(graph.finished(list(summaries.values())))
    del graph

    by_length = defaultdict(list)  # No batch has padding, which would be measured too.
    left, window = _PIECES, window_size(weights.config["max_position_embeddings"])
    for words in _sample(part):
        ids = list(chain(*embedding.split(words)))[:window]
        if (left := left - len(ids) - 2) > 0:
            by_length[len(ids)].append(ids)
    batches = backend.started(lambda batch: session(*embedding(batch)), by_length.values())
    found = {}
    for name, seen in zip(summaries, zip(*batches, strict=True), strict=True):
        lows, means, highs = numpy.concatenate(seen).swapaxes(0, 1)
        found[name] = numpy.stack([lows.min(0), means.mean(0), highs.max(0)]).astype("float16")
    return found
