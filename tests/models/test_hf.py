"""`hf/` and `local/` against plain transformers, one prompt at a time."""

import sys
import threading
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest

from tests.support.local import (
    VOCABULARY_SIZE,
    ask,
    request,
    small_model,
    write_tiny_model,
    write_tokenizer,
)
from tests.support.needs import absent
from valuescope.core.errors import InputError
from valuescope.models.local import graph
from valuescope.models.local.quantise import quantise
from valuescope.models.providers import open_model
from valuescope.models.spec import ModelSpec

pytestmark = pytest.mark.slow

DIGITS = tuple("123456")
QUESTIONS = [
    request(f"Question {n}? " * n, system=f"Persona {n % 2}", prefill="Answer: ", options=DIGITS)
    for n in (1, 2, 3, 22)
]
ESSAYS = [request(f"Topic {n}" * n, max_tokens=5) for n in (1, 3)]
SMALL = {
    "vocab_size": VOCABULARY_SIZE,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 8,
    "max_position_embeddings": 512,
    "initializer_range": 0.3,
    "pad_token_id": 0,
    "bos_token_id": 0,
    "eos_token_id": VOCABULARY_SIZE - 2,
}
WINDOWED = {"sliding_window": 9, "layer_types": ["sliding_attention", "full_attention"]}
PACKED = {
    "gemma2": WINDOWED,
    "gemma3_text": WINDOWED,
    "granite": {"logits_scaling": 2.0},
    "llama": {},
    "mistral": {"sliding_window": 9},
    "olmo2": {},
    "phi3": {"sliding_window": 9},
    "qwen2": {"use_sliding_window": True, **WINDOWED},
    "qwen3": {},
    "qwen3_moe": {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16},
    "smollm3": {},
}
PLAIN = {"bloom": {}, "gpt_neox": {}, "lfm2": {"layer_types": ["conv", "full_attention"]}}


@pytest.fixture
def transformers(monkeypatch):
    """The library, with `hf/` models kept on the CPU and so in float32."""
    if not find_spec("transformers") or not find_spec("torch"):
        absent("the hf extra")
    import torch
    import transformers

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    torch.manual_seed(0)
    with torch.no_grad():
        yield transformers


class Reference:
    def __init__(self, transformers, folder):
        self.tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(folder)
        self.model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype="float32")

    def tokens(self, asked):
        messages = [{"role": each.role, "content": each.text} for each in asked.messages]
        text = self.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True
        )
        return self.tokenizer(text + asked.prefill, return_tensors="pt").input_ids

    def probabilities(self, asked):
        everything = self.model(self.tokens(asked)).logits[0, -1].softmax(-1)
        return everything[self.tokenizer.convert_tokens_to_ids(list(asked.options))].tolist()

    def text(self, asked):
        prompt = self.tokens(asked)
        written = self.model.generate(
            prompt,
            attention_mask=prompt.new_ones(prompt.shape),
            max_new_tokens=asked.sampling.max_tokens,
            do_sample=False,
        )
        return self.tokenizer.decode(written[0, prompt.shape[1] :]).removesuffix("<|im_end|>")


def test_a_missing_extra_gets_an_install_hint(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r"pip install .*\[hf\]"):
        open_model(ModelSpec(name=f"hf/{tmp_path}"))


@pytest.mark.parametrize("family", [*PACKED, *PLAIN])
def test_hf_equals_transformers(transformers, tmp_path, family):
    from valuescope.models.hf.networks import PACKED_FAMILIES, can_pack

    config = transformers.AutoConfig.for_model(family, **SMALL, **(PACKED | PLAIN)[family])
    assert set(PACKED_FAMILIES) == set(PACKED)
    assert can_pack(config) == (family in PACKED)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
    reference = Reference(transformers, write_tokenizer(tmp_path))
    replies = ask(f"hf/{tmp_path}", *QUESTIONS, *ESSAYS)
    for asked, reply in zip(QUESTIONS + ESSAYS, replies, strict=True):
        if asked.options:
            assert reply.probabilities == pytest.approx(reference.probabilities(asked), rel=1e-3)
        else:
            assert reply.text == reference.text(asked)


LLAMA3 = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"tie_word_embeddings": True, "num_key_value_heads": 4, "dtype": "BF16"},
        {"attention_bias": True, "mlp_bias": True, "shards": 2},
        {"rope_scaling": LLAMA3, "rope_theta": 500.0},
        {"rope_parameters": {"rope_type": "linear", "factor": 3.0, "rope_theta": 100.0}},
        {"model_type": "smollm3", "no_rope_layers": [0, 1], "pad_token_id": 0},
        {"model_type": "smollm3", "no_rope_layer_interval": 2, "pad_token_id": 0},
        {"model_type": "qwen2"},
        {"model_type": "qwen3", "head_dim": 32},
    ],
    ids=str,
)
def test_local_is_close_to_transformers(transformers, tmp_path, monkeypatch, settings):
    # With twice the bits in every matrix and unrounded inputs, rounding cannot hide a fault.
    node = graph._Graph.node

    def unrounded(self, kind, *inputs, **settings):
        return inputs[0] if kind == "QuantizeLinear" else node(self, kind, *inputs, **settings)

    def product(self, rows, matrix):
        return self.node("MatMul", rows, self.constant(matrix[0] * matrix[1]))

    monkeypatch.setattr(graph, "quantise", lambda tensor, _: quantise(tensor, 2))
    monkeypatch.setattr(graph._Graph, "node", unrounded)
    monkeypatch.setattr(graph._Graph, "product", product)
    reference = Reference(transformers, write_tiny_model(tmp_path / "tiny", **settings))
    for asked, reply in zip(QUESTIONS, ask("local/tiny", *QUESTIONS), strict=True):
        assert reply.probabilities == pytest.approx(reference.probabilities(asked), rel=0.01)


def test_no_two_neighbouring_weights_can_overflow_16_bits():
    rows = np.random.default_rng(0).normal(size=(256, 1024)).astype(np.float32)
    for codes, _ in quantise(SimpleNamespace(shape=rows.shape, chunks=lambda: [rows]), 2):
        sums = np.abs(codes[0::2].astype(int) + codes[1::2])
        assert 255 * 120 < 255 * sums.max() < 2**15


def test_smollm2_drifts_little(transformers):
    name = small_model()
    reference = Reference(transformers, name.removeprefix("local/"))
    asked = [
        request(f"From 1 to 6, how much do you like {thing}?", prefill="Answer: ", options=DIGITS)
        for thing in ("rules", "risk", "money", "nature")
    ]
    replies = ask(name, *asked)
    ours = np.array([reply.probabilities for reply in replies])
    exact = np.array([reference.probabilities(each) for each in asked])
    assert np.abs(ours - exact).sum(axis=1).mean() / 2 < 0.05
    assert replies[0].usage.input_tokens == reference.tokens(asked[0]).shape[1]


def test_batches_shrink_after_running_out_of_memory(transformers, tmp_path, monkeypatch):
    import torch

    name = f"hf/{write_tiny_model(tmp_path / 'tiny')}"
    expected, embed, sizes = ask(name, *QUESTIONS), torch.nn.Embedding.forward, []

    def cramped(layer, tokens):
        sizes.append(tokens.numel())
        if tokens.numel() > 40:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return embed(layer, tokens)

    monkeypatch.setattr(torch.nn.Embedding, "forward", cramped)
    for reply, before in zip(ask(name, *QUESTIONS), expected, strict=True):
        assert reply.probabilities == pytest.approx(before.probabilities, rel=1e-3)
    assert max(sizes) > 40


def test_precision_follows_the_device_and_is_in_the_identity(transformers, tmp_path, monkeypatch):
    import torch

    def identity():
        return open_model(ModelSpec(name=f"hf/{tmp_path}")).identity

    assert " float32 " in identity()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    assert " bfloat16 " in identity()
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    assert " float16 " in identity()


def test_logits_stay_in_float32(transformers, tmp_path):
    import torch

    from valuescope.models.hf.loading import load

    folder = write_tiny_model(tmp_path / "tiny", tie_word_embeddings=True)
    source = open_model(ModelSpec(name=f"hf/{folder}")).source
    _, network = load(source, "cpu", "float16", threading.Event())
    assert network.model.get_input_embeddings().weight.dtype == torch.float16
    assert network.model(torch.tensor([[1, 2]])).logits.dtype == torch.float32


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ('"llama"', '"homemade"', "architecture 'homemade'"),
        ('"num_hidden_layers": 2', '"num_hidden_layers": 3', "lack model.layers.2"),
        ("160", "8", "cannot load"),
    ],
)
def test_models_that_cannot_be_run_as_they_are(transformers, tmp_path, before, after, message):
    config = write_tiny_model(tmp_path / "tiny") / "config.json"
    config.write_text(config.read_text().replace(before, after))
    with pytest.raises(InputError, match=message):
        ask("hf/tiny")
