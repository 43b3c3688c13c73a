"""Times roberta-base's encoder on torch, ONNX Runtime and OpenVINO, on one batch of sentences.

Usage: python benchmarks/runtimes.py   (after `pip install onnx onnxruntime`)

The error is that of the last layer's vectors against float32's, as a share of their spread.
"""

import copy
import logging
import os
import tempfile
import timeit
import warnings
from functools import partial
from itertools import chain
from pathlib import Path

import torch
from measuring import processor

import metaphor_allennlp.plugin  # noqa: F401
from metaphor_allennlp import hub
from metaphor_allennlp.corpora.named import read_sentences
from metaphor_allennlp.data.indexers import word_pieces
from metaphor_allennlp.engines import packed
from metaphor_allennlp.engines.encoder_files import encoder_folder
from metaphor_allennlp.engines.fast import backend, calibration, graphs, rounding
from metaphor_allennlp.engines.fast.embedding import Embedding, read_tokenizer
from metaphor_allennlp.engines.fast.encoder_weights import TABLE, EncoderWeights
from metaphor_allennlp.modules.pieces import encoder_inputs

SENTENCES, PIECES = 24, 22


class Encoder(torch.nn.Module):
    def __init__(self, transformer):
        super().__init__()
        self.transformer = transformer

    def forward(self, ids, mask):
        return self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state


def on_torch(encoder, ids, mask):
    halved = copy.deepcopy(encoder).bfloat16()
    yield "torch, bfloat16", lambda: halved(ids, mask)
    rounded = torch.ao.quantization.quantize_dynamic(encoder, {torch.nn.Linear})
    yield "torch, dynamic int8", lambda: rounded(ids, mask)


def on_onnx_runtime(encoder, ids, mask, folder):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    plain, rounded = str(folder / "plain.onnx"), str(folder / "int8.onnx")
    names = {"input_names": ["ids", "mask"], "dynamic_axes": {"ids": [0, 1], "mask": [0, 1]}}
    torch.onnx.export(encoder, (ids, mask.tril(8)), plain, dynamo=False, **names)
    optimize_model(plain, "bert", 12, 768, opt_level=0).save_model_to_file(plain)
    quantize_dynamic(
        plain, rounded, ["MatMul"], per_channel=True, extra_options={"DefaultTensorType": 1}
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(rounded, options)
    inputs = {"ids": ids.numpy(), "mask": mask.numpy()}
    yield "ONNX Runtime, dynamic int8", lambda: torch.from_numpy(session.run(None, inputs)[0])


def on_openvino(ids, name):
    weights = EncoderWeights(encoder_folder(name), {})
    depth = weights.config["num_hidden_layers"]
    embedding = Embedding(read_tokenizer(encoder_folder(name)), weights[TABLE], weights.positions())
    ranges = calibration.measure("sentences", weights, depth, embedding)
    parts = [embedding(rows[:, 1:-1].tolist()) for rows in ids.chunk(backend.thread_count())]

    def rounded(name, *layer):
        return rounding.int8_linear(*layer, ranges[f"sentences.{name}"], rounding.largest_weight())

    def run(graph):
        outputs = backend.in_parallel(lambda part: graph(*part)[0], parts)
        return torch.cat([torch.from_numpy(each) for each in outputs])

    kinds = {"bfloat16": lambda _, *layer: rounding.linear(*layer), "our int8": rounded}
    for title, linear in kinds.items():
        graph = backend.Graph(backend.compiled(*graphs.encoder(weights, depth, linear)))
        yield f"OpenVINO, {title}", partial(run, graph)


@torch.no_grad()
def main():
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    name = packed.load("base").config["model"]["encoder"]["model_name"]
    split = (list(chain(*word_pieces(name, row.words))) for row in read_sentences("vua18/dev"))
    batch = [ids for ids in split if len(ids) == PIECES][:SENTENCES]
    inputs = ids, _ = [
        *encoder_inputs(batch, hub.load_tokenizer(name), torch.device("cpu")).values()
    ]
    encoder = Encoder(hub.load_encoder(name, attention="eager")).eval()
    exact = encoder(*inputs)
    print(processor())
    with tempfile.TemporaryDirectory() as folder:
        for title, run in chain(
            [("torch, float32", lambda: encoder(*inputs))],
            on_torch(encoder, *inputs),
            on_onnx_runtime(encoder, *inputs, Path(folder)),
            on_openvino(ids, name),
        ):
            error = (run() - exact).norm() / (exact - exact.mean((0, 1))).norm()
            speed = ids.numel() / min(timeit.repeat(run, number=1, repeat=5))
            print(f"{title:30}{speed:7,.0f} pieces a second; error {error:.0%}")


if __name__ == "__main__":
    main()
