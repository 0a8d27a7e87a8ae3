"""The shape of a Llama, SmolLM3, Qwen2 or Qwen3 model, read from its config.json."""

from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from valuescope.core.errors import InputError

FAMILIES = ("llama", "smollm3", "qwen2", "qwen3")
Count = Annotated[int, msgspec.Meta(ge=1)]
Positive = Annotated[float, msgspec.Meta(gt=0)]


class Rope(msgspec.Struct, frozen=True):
    """Rotary position embedding."""

    rope_type: str
    rope_theta: Positive
    factor: Positive = 1.0
    low_freq_factor: Positive = 1.0
    high_freq_factor: Positive = 4.0
    original_max_position_embeddings: Count = 8192


class Architecture(msgspec.Struct, frozen=True):
    """The fields have the names that config.json gives them."""

    model_type: str
    vocab_size: Count
    hidden_size: Count
    intermediate_size: Count
    num_hidden_layers: Count
    num_attention_heads: Count
    num_key_value_heads: Count
    head_dim: Count
    max_position_embeddings: Count
    rope: Rope
    rms_norm_eps: Positive = 1e-6
    tie_word_embeddings: bool = False
    attention_bias: bool = False
    mlp_bias: bool = False
    no_rope_layers: tuple[int, ...] = ()
    """SmolLM3's. Despite its name, 1 marks a layer that has the rotary embedding."""

    def rotates(self, layer: int) -> bool:
        return bool(self.no_rope_layers[layer]) if self.no_rope_layers else True

    @property
    def layer_weights(self) -> int:
        """How many there are in the matrices of all layers."""
        heads = 2 * (self.num_attention_heads + self.num_key_value_heads)
        width = heads * self.head_dim + 3 * self.intermediate_size
        return self.num_hidden_layers * self.hidden_size * width

    @property
    def vocabulary_weights(self) -> int:
        return self.vocab_size * self.hidden_size

    def frequencies(self) -> NDArray[np.float32]:
        """The angle by which each pair of a head's dimensions turns from one token to the next."""
        rope = self.rope
        plain = rope.rope_theta ** -(np.arange(0, self.head_dim, 2) / self.head_dim)
        kept = np.ones_like(plain)
        if rope.rope_type == "linear":
            kept[:] = 0
        elif rope.rope_type == "llama3":
            turns = rope.original_max_position_embeddings * plain / (2 * np.pi)
            kept = np.interp(turns, [rope.low_freq_factor, rope.high_freq_factor], [0, 1])
        return np.asarray(plain * (kept + (1 - kept) / rope.factor), np.float32)


def read_architecture(config: dict[str, Any], name: str) -> Architecture:
    try:
        unsupported = _unsupported(config)
        if unsupported:
            raise InputError(
                f"{name} has {unsupported}, which local/ cannot run. It runs unquantised Llama, "
                "SmolLM3, Qwen2 and Qwen3 models. Use hf/ instead, or serve the model and use "
                "openai/."
            )
        heads = config["num_attention_heads"]
        usual_head = 128 if config["model_type"] == "qwen3" else config["hidden_size"] // heads
        derived = {
            "num_key_value_heads": config.get("num_key_value_heads") or heads,
            "head_dim": config.get("head_dim") or usual_head,
            "rope": _rope(config),
        }
        if config["model_type"] == "smollm3":
            derived |= _of_smollm3(config)
        return msgspec.convert(config | derived, Architecture)
    except KeyError as error:
        raise InputError(f"The config.json of {name} lacks {error}.") from error
    except (msgspec.ValidationError, TypeError, AttributeError, ZeroDivisionError) as error:
        raise InputError(f"The config.json of {name} is not valid: {error}.") from error


def _of_smollm3(config: dict[str, Any]) -> dict[str, Any]:
    """With the defaults that transformers gives this family."""
    layers, interval = config["num_hidden_layers"], config.get("no_rope_layer_interval", 4)
    rotated = config.get("no_rope_layers") or [int(n % interval > 0) for n in range(1, layers + 1)]
    if len(rotated) < layers:
        raise TypeError("no_rope_layers does not list every layer")
    return {
        "no_rope_layers": rotated,
        "tie_word_embeddings": config.get("tie_word_embeddings", True),
        "rope": _rope({"rope_theta": 2_000_000} | config),
    }


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    """transformers 5 writes `rope_parameters`; older files spread the same over several keys."""
    given = config.get("rope_scaling") or config.get("rope_parameters") or {}
    return {
        "rope_type": given.get("type", "default"),
        "rope_theta": config.get("rope_theta", 10_000),
        **given,
    }


def _unsupported(config: dict[str, Any]) -> str:
    if config.get("model_type") not in FAMILIES:
        return f"the architecture '{config.get('model_type')}'"
    for kind in config.get("architectures") or []:
        if not kind.endswith("ForCausalLM"):
            return f"the architecture '{kind}'"
    rope = _rope(config)
    if rope["rope_type"] not in ("default", "linear", "llama3"):
        return f"the rope scaling '{rope['rope_type']}'"
    if (config | rope).get("partial_rotary_factor", 1) != 1:
        return "a partial rotary embedding"
    if config.get("hidden_act", "silu") != "silu":
        return f"the activation '{config['hidden_act']}'"
    if config.get("use_sliding_window") or "sliding_attention" in (config.get("layer_types") or []):
        return "sliding-window attention"
    if config.get("quantization_config"):
        return "weights that are already quantised"
    return ""
