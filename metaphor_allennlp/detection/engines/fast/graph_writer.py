"""Writes an ONNX graph node by node. A value in the graph is known by its name."""

from collections.abc import Sequence
from typing import Any

import numpy

from metaphor_allennlp.detection.engines.fast.backend import WEIGHTS_FILE, FastPathError, Graph

try:
    from onnx import TensorProto, helper, numpy_helper
except ImportError as error:
    raise FastPathError(f"onnx cannot be imported ({error})") from error

MICROSOFT = "com.microsoft"  # The domain of ONNX Runtime's own operators.

_OPSETS = {"": 23, MICROSOFT: 1}
_IR_VERSION = 11
_ALIGNMENT = 64
_INLINE_BYTES = 128  # Shapes and axes must be in the graph itself, where types are inferred.

Layer = tuple[numpy.ndarray, numpy.ndarray]  # An (outputs, inputs) weight, and a bias.


class GraphWriter:
    def __init__(self) -> None:
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._weights = bytearray()

    def input(self, *shape: int | None, dtype: str = "float32") -> str:
        """Adds an input, and returns it as float32. None stands for any size."""
        name = f"input{len(self._inputs)}"
        kind = helper.np_dtype_to_tensor_dtype(numpy.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name if dtype == "float32" else self.node("Cast", name, to=TensorProto.FLOAT)

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node with one output. An input that is not a name becomes a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, inputs: str, weight: numpy.ndarray, bias: numpy.ndarray) -> str:
        """Adds a linear layer in float32."""
        return self.node("Add", self.node("MatMul", inputs, weight.T), bias)

    def finished(self, outputs: Sequence[str]) -> Graph:
        described = [helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in outputs]
        model = helper.make_model(
            helper.make_graph(self._nodes, "graph", self._inputs, described, self._constants),
            opset_imports=[helper.make_opsetid(*each) for each in _OPSETS.items()],
            ir_version=_IR_VERSION,
        )
        content = model.SerializeToString(), self._weights or bytes(1)
        return Graph(*(numpy.frombuffer(each, numpy.uint8) for each in content))

    def _constant(self, values: Any) -> str:
        array, name = numpy.asarray(values), f"constant{len(self._constants)}"
        if array.dtype.kind == "f":
            array = array.astype(numpy.float32, copy=False)
        if array.nbytes <= _INLINE_BYTES:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        self._weights += bytes(-len(self._weights) % _ALIGNMENT)
        place = {"location": WEIGHTS_FILE, "offset": len(self._weights), "length": array.nbytes}
        self._weights += array.tobytes()
        self._constants.append(
            TensorProto(
                name=name,
                dims=array.shape,
                data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
                data_location=TensorProto.EXTERNAL,
                external_data=[{"key": key, "value": str(each)} for key, each in place.items()],
            )
        )
        return name
