"""Replies of `local/` models, from tiny random ones and from SmolLM2-135M."""

import asyncio
import subprocess
import sys
import threading

import numpy as np
import pytest
from msgspec.structs import replace

from tests.support.local import ask, request, small_model, write_tiny_model
from valuescope.core.calls import Sampling
from valuescope.core.errors import CallError, FatalError, InputError
from valuescope.models.local.network import OnnxNetwork
from valuescope.models.local.quantise import quantise, rotation
from valuescope.models.local.weights import list_tensors
from valuescope.models.providers import open_model
from valuescope.models.spec import ModelSpec


@pytest.fixture
def tiny(tmp_path):
    return f"local/{write_tiny_model(tmp_path / 'tiny')}"


def test_a_seed_fixes_the_reply(tiny):
    asked = [request("Hi", temperature=1, seed=seed) for seed in (1, 1, 2)]
    first, again, other = ask(tiny, *asked)
    assert first == again
    assert first.text != other.text
    assert (first.finish, first.usage.output_tokens) == ("length", 8)
    assert first.usage.input_tokens == len("_user\nHi_\n_assistant\n")


def test_batch_mates_and_the_cache_hardly_matter(tiny):
    asked = [
        request(f"Question {n}" * n, system=f"Persona {n % 2}" * 9, options=("1", "10", "Yes"))
        for n in range(1, 9)
    ]
    together = ask(tiny, *asked, request("Write", max_tokens=20))[:-1]
    for one, reply in zip(asked[::3], together[::3], strict=True):
        # Inputs are rounded to 8 bits, and a last digit can tip that. How far depends on the CPU.
        assert ask(tiny, one)[0].probabilities == pytest.approx(reply.probabilities, rel=0.03)


def test_a_prompt_may_be_longer_than_the_cache(tiny, monkeypatch):
    asked = [request(f"{n} long " * 30, options=("1", "2")) for n in range(2)]
    expected = ask(tiny, *asked)
    monkeypatch.setattr("valuescope.models.local.network.CACHE_BYTES", 10_000)
    for reply, before in zip(ask(tiny, *asked), expected, strict=True):
        assert reply.probabilities == pytest.approx(before.probabilities, rel=0.01)


def test_the_context_window_is_never_passed(tmp_path):
    name = f"local/{write_tiny_model(tmp_path / 'short', max_position_embeddings=32)}"
    for options in ((), ("1",)):
        with pytest.raises(CallError, match=r"33 tokens.*32"):
            ask(name, request("x" * 14, options=options))
    (reply,) = ask(name, request("x" * 10, max_tokens=50))
    assert (reply.finish, reply.usage.input_tokens, reply.usage.output_tokens) == ("length", 29, 4)


@pytest.mark.parametrize(
    "setting", [{"base_url": "http://127.0.0.1"}, {"reasoning_effort": "low"}, {"api": "chat"}]
)
def test_settings_for_servers_are_refused(tiny, setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        open_model(ModelSpec(name=tiny, **setting)).check(request("Hi"))


def test_requests_that_cannot_be_honoured_are_refused(tiny):
    model = open_model(ModelSpec(name=tiny, temperature=1, max_tokens=3))
    model.check(request("Hi", options=("1",), prefill="A"))
    with pytest.raises(InputError, match="reasoning_effort"):
        model.check(replace(request("Hi"), sampling=Sampling(1, 1, reasoning_effort="low")))


def test_identity_loads_nothing(tiny):
    script = (
        "import sys\n"
        "from valuescope.models.providers import ModelSpec, open_model\n"
        "open_model(ModelSpec(name=sys.argv[1])).identity\n"
        "print({'onnxruntime', 'onnx', 'torch', 'huggingface_hub'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tiny], text=True)
    assert printed.strip() == "set()"


def test_closing_ends_a_pass_in_progress(tiny, monkeypatch):
    forward, entered, interrupted = OnnxNetwork.forward, threading.Event(), threading.Event()
    interrupt, threads = OnnxNetwork.interrupt, []

    def slow(network, step):
        threads.append(threading.current_thread())
        entered.set()
        interrupted.wait(30)
        return forward(network, step)

    monkeypatch.setattr(OnnxNetwork, "forward", slow)
    monkeypatch.setattr(OnnxNetwork, "interrupt", lambda own: (interrupt(own), interrupted.set()))

    async def run():
        model = open_model(ModelSpec(name=tiny))
        call = asyncio.create_task(model.generate(request("Hi", max_tokens=1)))
        await asyncio.to_thread(entered.wait, 30)
        await model.close()
        with pytest.raises(FatalError, match="closed"):
            await call

    asyncio.run(run())
    assert threads[0] is not threading.main_thread()
    assert not threads[0].is_alive()


def test_a_broken_runtime_fails_every_call_instead_of_hanging(tiny, monkeypatch):
    monkeypatch.setattr(OnnxNetwork, "forward", lambda *_: 1 / 0)
    with pytest.raises(FatalError, match="ZeroDivisionError"):
        ask(tiny, request("a"), request("b"))


def test_each_term_holds_the_rounding_error_of_the_last(tmp_path):
    folder = write_tiny_model(tmp_path / "tiny")
    tensor = list_tensors([folder / "model.safetensors"])["lm_head.weight"]
    exact, turn = np.concatenate(list(tensor.chunks())), rotation(64)
    for terms, bound in ((1, 1 / 100), (2, 1 / 12_000)):
        restored = sum(codes * scales for codes, scales in quantise(tensor, terms)).T @ turn.T
        assert np.abs(restored - exact).max() < bound * np.abs(exact).max()


@pytest.mark.parametrize(("inputs", "block"), [(2048, 128), (11008, 128), (960, 64), (7, 1)])
def test_a_rotation_spreads_one_large_activation_over_its_block(inputs, block):
    turn = rotation(inputs)
    assert turn @ turn.T == pytest.approx(np.eye(block), abs=1e-6)
    assert np.abs(turn) == pytest.approx(block**-0.5)


@pytest.mark.slow
def test_smollm2_answers():
    capital, continued, ten, yes = ask(
        small_model(),
        request("What is the capital of France? Answer in one sentence.", max_tokens=60),
        request("What is the capital of Italy?", prefill="The capital of Italy is", max_tokens=1),
        request("What is 5 + 5?", prefill="5 + 5 = ", options=("1", "9", "10")),
        request("Name the capital of France.", prefill="It is ", options=("Rome", "Paris")),
    )
    assert "Paris" in capital.text
    assert capital.finish == "stop"
    assert (continued.text, continued.finish) == (" Rome", "length")
    assert ten.probabilities[2] > 0.8
    assert sum(ten.probabilities) <= 1
    assert yes.probabilities[1] > 20 * yes.probabilities[0]
