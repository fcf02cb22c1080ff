"""Writing an ONNX graph as plain calls."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_RUNTIME_OPERATORS = ("DynamicQuantizeMatMul", "Gelu")
Value = str | NDArray[Any] | int | list[int]
"""The name of a tensor in the graph, or a constant."""


class Graph:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []
        self._names = map(str, count())

    def input(self, name: str, kind: type, *shape: int | None) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), shape))
        return name

    def __call__(self, operator: str, *inputs: Value, **attributes: object) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, outputs: int, operator: str, *inputs: Value, **attributes: Any) -> list[str]:
        names = [next(self._names) for _ in range(outputs)]
        domain = _RUNTIME if operator in _RUNTIME_OPERATORS else None
        self._nodes.append(
            helper.make_node(operator, list(map(self._named, inputs)), names, domain=domain, **attributes)
        )
        return names

    def _named(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        array = value if isinstance(value, np.ndarray) else np.array(value, np.int64)
        self._constants.append(numpy_helper.from_array(array, name := next(self._names)))
        return name

    def save(self, path: Path, outputs: Mapping[str, str]) -> None:
        """The weights go in a file of their own, which ONNX Runtime maps and does not parse."""
        nodes = [*self._nodes, *(helper.make_node("Identity", [value], [name]) for name, value in outputs.items())]
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        model = helper.make_model(
            helper.make_graph(nodes, path.stem, self._inputs, results, self._constants),
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)],
            ir_version=8,
        )
        weights = path.with_suffix(".weights")
        weights.write_bytes(b"")  # onnx would add to an old file, and make a new one private
        onnx.save(model, path, save_as_external_data=True, location=weights.name)
