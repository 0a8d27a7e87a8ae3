"""Downloading, pinning and converting, against folders and a hub on loopback."""

import asyncio
import hashlib
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from filelock import FileLock
from huggingface_hub import constants

from tests.support.local import ask, request, write_tiny_model
from valuescope.core.errors import InputError
from valuescope.models.local import graph
from valuescope.models.local.convert import ensure_converted
from valuescope.models.local.progress import Stopped
from valuescope.models.providers import open_model
from valuescope.models.spec import ModelSpec

NAME = "local/maker/tiny"
QUESTION = request("Hi", options=("1", "2"))


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.paths.append(self.path)
        file = server.folder / self.path.rpartition("/")[2]
        status, body = server.status, b"{}"
        if "maker/tiny" not in self.path:
            status = 404
        elif self.path.startswith("/api/"):
            files = [{"rfilename": path.name} for path in server.folder.iterdir()]
            body = json.dumps(
                {"id": "maker/tiny", "sha": server.commit, "siblings": files}
            ).encode()
        else:
            body = file.read_bytes()
        if self.command == "GET" and file.suffix == ".safetensors":
            status = server.on_weights() or status
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", server.commit)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.folder = write_tiny_model(tmp_path / "served", shards=2)
    server.commit, server.status, server.paths, server.on_weights = "a" * 40, 200, [], lambda: None
    address = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def opened(name):
    return open_model(ModelSpec(name=name))


def edit_config(folder, **settings):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


def test_the_first_commit_is_kept_and_needs_no_network(hub, capsys):
    identity = opened(NAME).identity
    assert f"maker/tiny@{hub.commit}" in identity
    assert not any("resolve" in path for path in hub.paths)
    first = ask(NAME, QUESTION)
    assert "Converting maker/tiny: 100%" in capsys.readouterr().err

    hub.commit, hub.paths = "b" * 40, []
    assert opened(NAME).identity == identity
    assert ask(NAME, QUESTION) == first
    assert hub.paths == []


@pytest.mark.parametrize(
    ("probe", "found", "message"),
    [
        ("shutil.disk_usage", SimpleNamespace(free=1000), "on the disk of .* smaller model"),
        ("psutil.virtual_memory", SimpleNamespace(total=5e8, available=5e8), "has 0.5 GB"),
    ],
)
def test_a_lack_of_room_is_found_before_any_weights_are_downloaded(
    hub, monkeypatch, probe, found, message
):
    monkeypatch.setattr(probe, lambda *_: found)
    with pytest.raises(InputError, match=message):
        ask(NAME)
    assert not any(path.endswith(".safetensors") for path in hub.paths)


def test_a_large_download_is_announced_with_its_size(hub, monkeypatch, capsys):
    shape = {"hidden_size": 2048, "intermediate_size": 11008, "num_hidden_layers": 36}
    heads = {"num_attention_heads": 16, "num_key_value_heads": 4, "head_dim": 128}
    edit_config(hub.folder, **shape, **heads, vocab_size=128256, tie_word_embeddings=True)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1e12))
    monkeypatch.setattr(
        "psutil.virtual_memory", lambda: SimpleNamespace(total=1e12, available=1e12)
    )
    with pytest.raises(InputError, match="has the shape"):
        ask(NAME)
    # SmolLM3-3B's files hold 6,150 MB.
    assert "downloading 6.1 GB" in capsys.readouterr().err


def test_an_unknown_repository(hub):
    with pytest.raises(InputError, match="no such model"):
        ask("local/maker/other")


def test_no_network(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(InputError, match="needs a connection"):
        ask(NAME)


@pytest.mark.parametrize("name", ["./missing", "/no/such/folder", "a/b/c", "~nobody-here/x"])
def test_a_missing_folder(name):
    with pytest.raises(InputError, match="neither a folder nor"):
        opened(f"local/{name}")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model_type": "gpt2"}, "architecture 'gpt2'"),
        ({"architectures": ["LlamaForSequenceClassification"]}, "SequenceClassification"),
        ({"rope_scaling": {"type": "yarn", "factor": 4}}, "rope scaling 'yarn'"),
        ({"rope_parameters": {"rope_type": "dynamic"}}, "rope scaling 'dynamic'"),
        ({"hidden_act": "gelu"}, "activation 'gelu'"),
        ({"use_sliding_window": True}, "sliding-window"),
        ({"quantization_config": {"bits": 4}}, "already quantised"),
        ({"num_hidden_layers": "two"}, "not valid"),
    ],
)
def test_unsupported_models_are_refused_before_their_weights(hub, settings, message):
    edit_config(hub.folder, **settings)
    with pytest.raises(InputError, match=message):
        ask(NAME)
    assert not any("safetensors" in path for path in hub.paths)


def test_a_base_model_is_refused_before_its_weights(hub):
    (hub.folder / "tokenizer_config.json").write_text("{}")
    with pytest.raises(InputError, match="no chat template"):
        ask(NAME)
    assert not any(path.endswith(".safetensors") for path in hub.paths)


def test_a_failed_download_is_made_again(hub):
    hub.on_weights = lambda: 400
    with pytest.raises(InputError, match="Cannot download"):
        ask(NAME)
    hub.on_weights = lambda: None
    assert ask(NAME, QUESTION) == ask(f"local/{hub.folder}", QUESTION)


def test_cancelling_abandons_a_download(hub):
    reached, cancelled = threading.Event(), threading.Event()
    model = opened(NAME)

    def stall():
        reached.set()
        cancelled.wait(30)

    hub.on_weights = stall

    async def run():
        start = asyncio.create_task(model.start())
        await asyncio.to_thread(reached.wait, 30)
        start.cancel()
        await asyncio.gather(start, return_exceptions=True)
        cancelled.set()
        await model.close()

    asyncio.run(run())
    assert not model.folder.exists()
    assert not any(path.endswith("model-1.safetensors") for path in hub.paths)
    assert ask(NAME, QUESTION) == ask(f"local/{hub.folder}", QUESTION)


def test_an_interrupted_conversion_is_not_taken_for_a_finished_one(tmp_path):
    name = f"local/{write_tiny_model(tmp_path / 'tiny')}"
    model, stop = opened(name), threading.Event()
    stop_at_third_check = iter([False, False, True])
    stop.is_set = lambda: next(stop_at_third_check)
    with pytest.raises(Stopped):
        ensure_converted(model.source, model.folder, stop)
    assert not model.folder.exists()

    left_by_a_killed_run = model.folder.with_name(f"{model.folder.name}.partial")
    left_by_a_killed_run.mkdir()
    (left_by_a_killed_run / "model.onnx").write_text("half")
    assert ask(name, QUESTION)[0].probabilities
    assert not left_by_a_killed_run.exists()


def test_two_runs_convert_once(tmp_path, monkeypatch):
    model, calls = opened(f"local/{write_tiny_model(tmp_path / 'tiny')}"), []
    monkeypatch.setattr(graph, "write_graph", lambda *arguments: calls.append(arguments))
    model.folder.parent.mkdir(parents=True)
    with ThreadPoolExecutor() as pool, FileLock(f"{model.folder}.lock"):
        arguments = model.source, model.folder, threading.Event()
        runs = [pool.submit(ensure_converted, *arguments) for _ in range(2)]
        with pytest.raises(TimeoutError):
            runs[0].result(timeout=0.3)
    assert [run.result() for run in runs] == [None, None]
    assert len(calls) == 1


def test_a_folder_is_known_by_its_files(tmp_path):
    name = f"local/{write_tiny_model(tmp_path / 'tiny')}"
    identity, before = opened(name).identity, ask(name, QUESTION)
    (tmp_path / "tiny" / "README.md").write_text("Notes")
    assert opened("local/tiny").identity == identity
    write_tiny_model(tmp_path / "tiny", seed=1)
    assert opened(name).identity != identity
    assert ask(name, QUESTION) != before


@pytest.mark.parametrize("form", [{"shards": 3}, {"dtype": "F16"}, {"dtype": "BF16"}])
def test_every_form_of_weights_gives_the_same_model(tmp_path, form):
    (plain,) = ask(f"local/{write_tiny_model(tmp_path / 'plain')}", QUESTION)
    (other,) = ask(f"local/{write_tiny_model(tmp_path / 'other', **form)}", QUESTION)
    assert other.probabilities == pytest.approx(plain.probabilities, rel=0.1)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: os.truncate(folder / "model.safetensors", 9000), "cut short"),
        (lambda folder: (folder / "model.safetensors").write_text("version 1"), "damaged"),
        (lambda folder: (folder / "model.safetensors").unlink(), "no model.safetensors"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "no tokenizer.json"),
        (lambda folder: (folder / "config.json").unlink(), "no config.json"),
        (lambda folder: (folder / "config.json").write_text("{"), "Cannot read"),
        (lambda folder: edit_config(folder, num_hidden_layers=3), "lack model.layers.2"),
        (lambda folder: edit_config(folder, intermediate_size=8), "config.json says"),
    ],
)
def test_damaged_folders(tmp_path, damage, message):
    damage(write_tiny_model(tmp_path / "tiny"))
    with pytest.raises(InputError, match=message):
        ask("local/tiny")
