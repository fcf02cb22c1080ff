"""A Piper network rewritten once, so that it loads and runs faster. It makes the same sound.

ONNX Runtime has its quick convolution kernels for images only, so sound is given to it as an image one pixel high.
"""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

_LONG_SIGNALS = ("/dec/", "/flow/")  # the parts that work on sound, where nearly all the time goes
_POINTWISE = ("LeakyRelu", "Add", "Div", "Tanh")
_HEIGHT = "height_axis"


def write_quicker(source: Path, target: Path) -> None:
    model = onnx.load(source, load_external_data=False)
    nodes = _needed(_as_images(model.graph), model.graph)
    model.graph.ClearField("node")
    model.graph.ClearField("value_info")
    model.graph.node.extend(nodes)
    options = onnxruntime.SessionOptions()
    # The last level suits one kind of processor only, so it is left until the network is loaded.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(target)
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # failures are raised
    onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def _as_images(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    """Each changed node's result is offered in both shapes."""
    graph.initializer.append(numpy_helper.from_array(np.array([2], np.int64), _HEIGHT))
    weights = {tensor.name: tensor for tensor in graph.initializer}
    images: dict[str, str] = {}
    nodes = []
    for node in graph.node:
        if node.op_type in ("Conv", "ConvTranspose") and node.name.startswith(_LONG_SIGNALS):
            if (signal := node.input[0]) not in images:
                images[signal] = f"{signal}.image"
                nodes.append(helper.make_node("Unsqueeze", [signal, _HEIGHT], [images[signal]]))
            _give_height(node, weights[node.input[1]])
        elif node.op_type not in _POINTWISE or not all(map(images.get, node.input[: 1 + (node.op_type == "Add")])):
            nodes.append(node)
            continue
        result = node.output[0]
        node.input[:] = [images.get(name, name) for name in node.input]
        images[result] = node.output[0] = f"{result}.image"
        nodes += [node, helper.make_node("Squeeze", [images[result], _HEIGHT], [result])]
    return nodes


def _give_height(convolution: onnx.NodeProto, kernel: onnx.TensorProto) -> None:
    kernel.dims.insert(2, 1)
    for attribute in convolution.attribute:
        if attribute.name == "pads":
            attribute.ints[:] = [0, attribute.ints[0], 0, attribute.ints[1]]
        elif attribute.ints:
            attribute.ints.insert(0, 1)


def _needed(nodes: list[onnx.NodeProto], graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    wanted = {output.name for output in graph.output}
    kept = []
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            kept.append(node)
            wanted.update(node.input)
    return kept[::-1]
