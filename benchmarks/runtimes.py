"""Times roberta-base's matrix products in each library, with nothing between them.

Usage: python benchmarks/runtimes.py   (OpenVINO is included if it is installed)

The fastest int8 figure is the limit that `detect.py` compares with.
"""

import sys
import time
import warnings
from contextlib import suppress
from functools import partial

import numpy
import torch
from measuring import processor

from metaphor_allennlp.engines.fast import backend
from metaphor_allennlp.engines.fast.graph_writer import MICROSOFT, GraphWriter

WIDTH, WIDE, LAYERS, ROWS = 768, 3072, 12, 512
SHAPES = [*[(WIDTH, WIDTH)] * 4, (WIDE, WIDTH), (WIDTH, WIDE)] * LAYERS
OPERATIONS_A_PIECE = 2 * sum(outputs * inputs for outputs, inputs in SHAPES)
SCALE = 1e-3


def on_each_thread(run, *inputs):
    count = backend.thread_count()
    return lambda: list(backend.started(lambda _: run(*inputs), range(count))), count * ROWS


def onnx_runtime(weights, rows):
    graph = GraphWriter()
    inputs = graph.input(None, WIDTH), graph.input(None, WIDE)
    levels = {
        width: graph.node("QuantizeLinear", name, 1.0, numpy.uint8(0))
        for width, name in zip(rows, inputs, strict=True)
    }
    product = partial(graph.node, "MatMulIntegerToFloat", domain=MICROSOFT)
    outputs = [product(levels[each.shape[1]], each.T, 1.0, SCALE) for each in weights]
    # One row of each is kept, so that no product is skipped and none has to be copied out.
    kept = [graph.node("Gather", each, [0]) for each in outputs]
    return on_each_thread(backend.Session(graph.finished(kept)), *rows.values())


def torch_int8(engine, weights, rows):
    torch.backends.quantized.engine = engine
    levels = {
        width: torch.quantize_per_tensor(torch.from_numpy(each), 1.0, 0, torch.quint8)
        for width, each in rows.items()
    }
    layers = []
    for weight in weights:
        rounded = torch.quantize_per_tensor(torch.from_numpy(weight) * SCALE, SCALE, 0, torch.qint8)
        layers.append((levels[weight.shape[1]], torch.ops.quantized.linear_prepack(rounded)))

    def run():
        for layer in layers:
            torch.ops.quantized.linear(*layer, 1.0, 0)

    return run, ROWS


def openvino(weights, rows):
    sys.modules["openvino_telemetry"] = None  # Otherwise it reports its use to a server.
    import openvino.opset13 as ops
    from openvino import Core, Model

    outputs = inputs = ops.parameter([ROWS, WIDTH], numpy.float32)
    for weight in weights:
        ends = [ops.constant(numpy.float32(end)) for end in (0, 255, 0, 255)]
        scaled = ops.multiply(ops.convert(ops.constant(weight), "f32"), numpy.float32(SCALE))
        outputs = ops.matmul(ops.fake_quantize(outputs, *ends, 256), scaled, False, True)
    settings = {"NUM_STREAMS": backend.thread_count(), "ENABLE_CPU_PINNING": False}
    compiled = Core().compile_model(Model([outputs], [inputs]), "CPU", settings)
    return on_each_thread(lambda: compiled.create_infer_request().infer([rows[WIDTH]]))


def int8_products():
    """By library, a function that runs the products, and the number of pieces that it covers."""
    random = numpy.random.default_rng(0)
    weights = [random.integers(-63, 64, shape, "int8") for shape in SHAPES]
    rows = {width: random.random((ROWS, width), "float32") * 100 for width in (WIDTH, WIDE)}
    found = {"ONNX Runtime": onnx_runtime(weights, rows)}
    with warnings.catch_warnings(action="ignore"):  # torch calls these kernels deprecated.
        for engine in {"fbgemm", "onednn"} & set(torch.backends.quantized.supported_engines):
            found[f"torch with {engine}"] = torch_int8(engine, weights, rows)
    with suppress(ImportError):
        found["OpenVINO"] = openvino(weights, rows)
    return found


def speeds(products, rounds=3):
    """Pieces a second. The libraries take turns, and each is judged by its best round."""
    best = dict.fromkeys(products, 0.0)
    for _ in range(rounds):
        for name, (run, pieces) in products.items():
            start = time.perf_counter()
            run()
            best[name] = max(best[name], pieces / (time.perf_counter() - start))
    return best


def torch_floats(dtype):
    weights = [torch.randn(shape).to(dtype) for shape in SHAPES]
    rows = {width: torch.randn(ROWS, width).to(dtype) for width in (WIDTH, WIDE)}

    def run():
        for weight in weights:
            torch.nn.functional.linear(rows[weight.shape[1]], weight)

    return run, ROWS


def main():
    products = {f"{name}, int8": each for name, each in int8_products().items()}
    products["torch, float32"] = torch_floats(torch.float32)
    if torch.cpu.get_capabilities().get("avx512_bf16"):
        products["torch, bfloat16"] = torch_floats(torch.bfloat16)
    print(processor())
    for name, speed in speeds(products, rounds=5).items():
        print(f"{name:28}{speed * OPERATIONS_A_PIECE / 1e9:7,.0f} Gop/s")


if __name__ == "__main__":
    main()
