"""Serves SmolLM2-135M with a real llama.cpp server on loopback."""

import http.client
import json
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np

from tests.support.needs import absent

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


@contextmanager
def serving_small_model():
    """Yield the base URL of a `llama-server` with one slot of 512 tokens."""
    shutil.which("llama-server") or absent("llama-server on PATH")
    with tempfile.TemporaryDirectory() as scratch:
        weights = Path(scratch, "model.gguf")
        write_gguf(_snapshot(), weights)
        sizes = ["--ctx-size", "512", "--parallel", "1", "--threads", "1"]
        with serving(weights, *sizes, "--jinja") as (url, _):
            yield f"{url}/v1"


@contextmanager
def serving(weights, *flags):
    """Yield the address of a `llama-server`, and its process."""
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = ["llama-server", "--model", weights, "--host", "127.0.0.1", "--port", str(port)]
        with log.open("wb") as output:
            process = subprocess.Popen([*command, *flags], stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + 120
            while not _is_ready(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"llama-server did not start:\n{log.read_text()[-2000:]}")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.kill()
            process.wait()


def write_gguf(folder, target):
    """Convert SmolLM2 or SmolLM3, whose weights are bfloat16."""
    import gguf

    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(target, config["model_type"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, folder, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, weight in chain.from_iterable(map(_tensors, folder.glob("*.safetensors"))):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring pairs, where the checkpoint pairs a head's two halves.
            halves = weight.reshape(-1, 2, head_size // 2, weight.shape[1])
            weight = halves.swapaxes(1, 2).reshape(weight.shape)
        stored = weight.astype(np.float16) if weight.ndim == 2 else weight
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer, folder, config):
    from gguf import TokenType

    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | added
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm" if config["model_type"] == "llama" else "smaug-bpe")
    writer.add_token_list(tokens)
    writer.add_token_types([TokenType.CONTROL if t in added else TokenType.NORMAL for t in tokens])
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    settings = json.loads((folder / "tokenizer_config.json").read_bytes())
    if "chat_template" in settings:
        writer.add_chat_template(settings["chat_template"])


def _tensors(path):
    raw = np.memmap(path, np.uint8, "r")
    size = int.from_bytes(raw[:8].tobytes(), "little")
    header = json.loads(raw[8 : 8 + size].tobytes())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        assert entry["dtype"] == "BF16"
        start, end = (8 + size + offset for offset in entry["data_offsets"])
        widened = np.asarray(raw[start:end]).view(np.uint16).astype(np.uint32) << 16
        yield name, widened.view(np.float32).reshape(entry["shape"])


def _snapshot():
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(MODEL, name, revision=REVISION) for name in FILES]
    except OSError:
        absent(f"{MODEL} from huggingface.co")
    return Path(paths[0]).parent


def _is_ready(port):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
