"""Writes a model as an ONNX graph with 8-bit weights.

The graph takes one row of tokens from any number of requests; `mask` says who sees whom. It reads
earlier keys and values out of the cache by slot, and returns those of the new tokens.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

from valuescope.core.errors import InputError
from valuescope.models.local.architecture import Architecture
from valuescope.models.local.progress import Advance
from valuescope.models.local.quantise import LIMIT, ZERO, Matrix, quantise, rotation
from valuescope.models.local.weights import Tensor

_ALIGNMENT = 4096
_EMBEDDINGS = "model.embed_tokens.weight"


def write_graph(
    shape: Architecture, tensors: dict[str, Tensor], folder: Path, advance: Advance
) -> None:
    with (folder / "weights.bin").open("wb") as weights:
        graph = _Graph(shape, tensors, weights, advance)
        with (folder / "embeddings.bin").open("wb") as embeddings:
            for rows in graph.tensor(_EMBEDDINGS, shape.vocab_size, shape.hidden_size).chunks():
                embeddings.write(rows.data)
        onnx.save(graph.build(), folder / "model.onnx")


class _Graph:
    def __init__(
        self, shape: Architecture, tensors: dict[str, Tensor], weights: BinaryIO, advance: Advance
    ) -> None:
        self.shape = shape
        self.tensors = tensors
        self.weights = weights
        self.advance = advance
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def build(self) -> onnx.ModelProto:
        shape = self.shape
        state = "embeddings"
        for layer in range(shape.num_hidden_layers):
            state = self.layer(state, layer)
        head = "model.embed_tokens" if shape.tie_word_embeddings else "lm_head"
        state = self.norm(state, "model.norm", shape.hidden_size)
        # An error in these weights would favour the same option in every answer, so they get
        # twice the bits.
        sizes = {head: shape.vocab_size}
        (logits,) = self.linears(state, sizes, shape.hidden_size, bias=False, terms=2)
        self.node("Identity", logits, output="logits")

        value = helper.make_tensor_value_info
        width = shape.num_key_value_heads * shape.head_dim
        inputs = [
            value("embeddings", TensorProto.FLOAT, [1, "new", shape.hidden_size]),
            value("cos", TensorProto.FLOAT, [1, "new", shape.head_dim // 2]),
            value("sin", TensorProto.FLOAT, [1, "new", shape.head_dim // 2]),
            value("mask", TensorProto.FLOAT, ["new", "seen"]),
            value("past", TensorProto.INT64, ["past"]),
            value("wanted", TensorProto.INT64, ["wanted"]),
        ]
        outputs = [value("logits", TensorProto.FLOAT, [1, "wanted", shape.vocab_size])]
        for index in range(2 * shape.num_hidden_layers):
            inputs.append(value(f"cache{index}", TensorProto.FLOAT16, [1, "slots", width]))
            outputs.append(value(f"new{index}", TensorProto.FLOAT16, [1, "new", width]))
        return helper.make_model(
            helper.make_graph(self.nodes, "decoder", inputs, outputs, self.constants),
            opset_imports=[helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)],
            ir_version=11,
        )

    def layer(self, state: str, layer: int) -> str:
        shape, name = self.shape, f"model.layers.{layer}"
        normed = self.norm(state, f"{name}.input_layernorm", shape.hidden_size)
        attended = self.attention(normed, f"{name}.self_attn", layer)
        if layer == shape.num_hidden_layers - 1:
            # Past this point, a token matters only if its logits are wanted.
            state, attended = (self.node("Gather", x, "wanted", axis=1) for x in (state, attended))
        projected = self.linear(
            attended,
            f"{name}.self_attn.o_proj",
            shape.hidden_size,
            shape.num_attention_heads * shape.head_dim,
            bias=shape.attention_bias and shape.model_type != "qwen2",
        )
        state = self.node("Add", state, projected)

        normed = self.norm(state, f"{name}.post_attention_layernorm", shape.hidden_size)
        wide, bias = shape.intermediate_size, shape.mlp_bias
        sizes = {f"{name}.mlp.gate_proj": wide, f"{name}.mlp.up_proj": wide}
        gate, up = self.linears(normed, sizes, shape.hidden_size, bias=bias)
        gated = self.node(
            "Mul", self.node("QuickGelu", gate, domain="com.microsoft", alpha=1.0), up
        )
        down = self.linear(gated, f"{name}.mlp.down_proj", shape.hidden_size, wide, bias=bias)
        return self.node("Add", state, down)

    def attention(self, state: str, name: str, layer: int) -> str:
        shape = self.shape
        heads, key_heads = shape.num_attention_heads, shape.num_key_value_heads
        bias = shape.attention_bias or shape.model_type == "qwen2"
        counts = {"q_proj": heads, "k_proj": key_heads, "v_proj": key_heads}
        sizes = {f"{name}.{part}": count * shape.head_dim for part, count in counts.items()}
        query, key, value = self.linears(state, sizes, shape.hidden_size, bias=bias)
        if shape.model_type == "qwen3":
            query = self.norm_heads(query, f"{name}.q_norm")
            key = self.norm_heads(key, f"{name}.k_norm")
        if shape.rotates(layer):
            query = self.node("RotaryEmbedding", query, "cos", "sin", num_heads=heads)
            key = self.node("RotaryEmbedding", key, "cos", "sin", num_heads=key_heads)
        keys, values = self.with_past(key, 2 * layer), self.with_past(value, 2 * layer + 1)
        return self.node(
            "Attention", query, keys, values, "mask", q_num_heads=heads, kv_num_heads=key_heads
        )

    def with_past(self, new: str, index: int) -> str:
        # New rows are rounded like cached ones, so that it makes no difference which they are.
        rounded = self.node("Cast", new, to=TensorProto.FLOAT16, output=f"new{index}")
        past = self.node("Gather", f"cache{index}", "past", axis=1)
        return self.node("Cast", self.node("Concat", past, rounded, axis=1), to=TensorProto.FLOAT)

    def norm(self, state: str, name: str, size: int) -> str:
        scale = self.vector(f"{name}.weight", size)
        return self.node("RMSNormalization", state, scale, epsilon=self.shape.rms_norm_eps)

    def norm_heads(self, state: str, name: str) -> str:
        size = self.shape.head_dim
        return self.reshape(self.norm(self.reshape(state, 0, 0, -1, size), name, size), 0, 0, -1)

    def linear(self, state: str, name: str, outputs: int, inputs: int, *, bias: bool) -> str:
        return self.linears(state, {name: outputs}, inputs, bias=bias)[0]

    def linears(
        self, state: str, outputs: dict[str, int], inputs: int, *, bias: bool, terms: int = 1
    ) -> list[str]:
        """Several products with the same input, which is rounded once."""
        tensors = [self.tensor(f"{name}.weight", size, inputs) for name, size in outputs.items()]
        codes, unit = self.rounded(state, inputs)
        results = []
        for (name, size), tensor in zip(outputs.items(), tensors, strict=True):
            parts = [self.product(codes, matrix) for matrix in quantise(tensor, terms)]
            total = self.node("Sum", *parts) if len(parts) > 1 else parts[0]
            result = self.node("Mul", total, unit)
            if bias:
                result = self.node("Add", result, self.vector(f"{name}.bias", size))
            results.append(result)
            self.advance(tensor.size)
        return results

    def product(self, codes: str, matrix: Matrix) -> str:
        weights, scales = matrix
        return self.node(
            "MatMulIntegerToFloat",
            codes,
            self.stored(weights),
            self.constant(np.float32(1)),
            self.constant(scales),
            self.constant(np.uint8(ZERO)),
            domain="com.microsoft",
        )

    def rounded(self, state: str, inputs: int) -> tuple[str, str]:
        """Each token's rotated activations as integers, and what 1 is worth in its row."""
        turn = rotation(inputs)
        blocks = self.node("MatMul", self.reshape(state, -1, len(turn)), self.constant(turn))
        rows = self.reshape(blocks, 1, -1, inputs)
        last_axis = self.constant(np.array([-1], np.int64))
        largest = self.node("ReduceMax", self.node("Abs", rows), last_axis)
        above_zero = self.node("Add", largest, self.constant(np.float32(1e-20)))
        unit = self.node("Div", above_zero, self.constant(np.float32(LIMIT)))
        one, zero = self.constant(np.float32(1)), self.constant(np.uint8(ZERO))
        return self.node("QuantizeLinear", self.node("Div", rows, unit), one, zero), unit

    def reshape(self, state: str, *sizes: int) -> str:
        return self.node("Reshape", state, self.constant(np.array(sizes, np.int64)))

    def tensor(self, name: str, *shape: int) -> Tensor:
        if name not in self.tensors:
            raise InputError(f"The weights lack {name}, which config.json calls for.")
        tensor = self.tensors[name]
        if tensor.shape != shape:
            raise InputError(f"{name} has the shape {tensor.shape}, but config.json says {shape}.")
        return tensor

    def vector(self, name: str, size: int) -> str:
        tensor = self.tensor(name, size)
        self.advance(tensor.size)
        return self.constant(np.concatenate(list(tensor.chunks())))

    def constant(self, values: ArrayLike) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def stored(self, codes: NDArray[np.int8]) -> str:
        """A constant in the weights file, since the graph's own file is limited to 2 GB."""
        self.weights.write(bytes(-self.weights.tell() % _ALIGNMENT))
        start = self.weights.tell()
        self.weights.write(codes.data)
        constant = TensorProto(
            name=f"c{len(self.constants)}",
            data_type=TensorProto.INT8,
            dims=codes.shape,
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": "weights.bin", "offset": start, "length": self.weights.tell() - start}
        for key, value in place.items():
            constant.external_data.add(key=key, value=str(value))
        self.constants.append(constant)
        return str(constant.name)

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
