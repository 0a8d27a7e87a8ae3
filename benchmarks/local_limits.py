"""How fast this machine multiplies matrices of a model's shape, in operations per second."""

import json
import time

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

ROWS, INPUTS, OUTPUTS = 256, 2048, 8192


def _best_rate(multiply):
    times = []
    for _ in range(300):
        start = time.perf_counter()
        multiply()
        times.append(time.perf_counter() - start)
    return 2 * ROWS * INPUTS * OUTPUTS / min(times)


def float_limit():
    a, b = np.ones((ROWS, INPUTS), np.float32), np.ones((INPUTS, OUTPUTS), np.float32)
    return _best_rate(lambda: a @ b)


def integer_limit():
    """Of 8-bit products."""
    weights = numpy_helper.from_array(np.ones((INPUTS, OUTPUTS), np.int8), "b")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["a", "b"], ["c"])],
        "product",
        [helper.make_tensor_value_info("a", TensorProto.UINT8, [ROWS, INPUTS])],
        [helper.make_tensor_value_info("c", TensorProto.INT32, [ROWS, OUTPUTS])],
        [weights],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 23)], ir_version=11)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    rows = {"a": np.ones((ROWS, INPUTS), np.uint8)}
    return _best_rate(lambda: session.run(None, rows))


def products_per_token(folder, whole_last_layer):
    """Operations in the layers' weight matrices. Attention and logits are left out.

    For a token whose logits nobody reads, `local/` stops after the last layer's attention.
    """
    config = json.loads((folder / "config.json").read_text())
    width = config["hidden_size"]
    keys = width * config["num_key_value_heads"] // config["num_attention_heads"]
    layer = width * (2 * width + 2 * keys + 3 * config["intermediate_size"])
    skipped = 0 if whole_last_layer else width * (width + 3 * config["intermediate_size"])
    return 2 * (layer * config["num_hidden_layers"] - skipped)
