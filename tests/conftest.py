import asyncio
import gc
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.browser import close_browser
from tests.support.needs import absent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# With every module loaded, frequent collections take a good part of the suite's time.
gc.set_threshold(50_000)
# The workers fill the cores already, and threads that wait for work spin.
for library in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS"):
    os.environ.setdefault(library, "1")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"shared", "llama_server"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
        # A file's tests go to one worker, so that its fixtures and imports are paid for once.
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.module.__name__))


def pytest_collection_finish():
    gc.freeze()


def pytest_sessionfinish():
    close_browser()


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party data and expected figures, beside the checkout."""
    if not (SHARED / "data").is_dir():
        absent("the third-party data in ../shared")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def interruptible():
    """Tests that press Ctrl-C also work when pytest is a background job, which ignores it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the developer's cache, data, keys or working folder."""
    monkeypatch.setenv("VALUESCOPE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("VALUESCOPE_DATA", str(tmp_path / "data"))
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL", "_ENDPOINT")) and not name.startswith("HF_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    monkeypatch.chdir(tmp_path)
    # A `python/` model puts its folder on the path, where it would hide a later test's modules.
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture(scope="session", autouse=True)
def unsynced():
    """No test can cut the power, so none need wait for the disk."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("valuescope.engine.database.SYNCHRONOUS", "OFF")
        yield


@pytest.fixture(scope="session", autouse=True)
def shared_renderer():
    from tests.support.renderer import SharedRenderer, draw_with

    with SharedRenderer() as renderer, pytest.MonkeyPatch.context() as patch:
        draw_with(patch, renderer.draw)
        yield


@pytest.fixture(scope="session", autouse=True)
def shared_fork_server():
    """Sandboxes still get a new process for each session. `tests/sandbox` shares nothing."""
    from valuescope.sandbox import pool

    if sys.platform != "linux":
        yield
        return
    forker = pool.new_launcher()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forker, "close", lambda: asyncio.sleep(0))
        patch.setattr(pool, "new_launcher", lambda: forker)
        yield
    asyncio.run(forker.close())


@pytest.fixture
def own_renderer(monkeypatch):
    """Each renderer starts its own process, as it does for users. For tests that break one."""
    from tests.support.renderer import OWN_METHODS, Renderer

    for name, method in OWN_METHODS.items():
        monkeypatch.setattr(Renderer, name, method)


@pytest.fixture
def undrawn(monkeypatch):
    """Reports are written with blank charts, since drawing takes most of a small run's time."""
    from tests.support.renderer import draw_blanks, draw_with

    draw_with(monkeypatch, draw_blanks)


@pytest.fixture(scope="session")
def llama_server():
    """The base URL of a real llama.cpp server. Mark users `xdist_group("llama")`."""
    from tests.support.gguf import serving_small_model

    with serving_small_model() as url:
        yield url


def _recorded(source, folders, scoring):
    from tests.support.scripted import run_study
    from valuescope.studies.survey.config import ImportConfig
    from valuescope.studies.survey.importer import RecordedSurvey

    folder = folders.mktemp(scoring)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VALUESCOPE_CACHE", str(folder / "cache"))
        config = ImportConfig(source=source, scoring=scoring, out=folder / "run")
        return run_study(RecordedSurvey(config))


@pytest.fixture(scope="session")
def recorded_paper(shared, tmp_path_factory):
    """The published value-diversity outputs, imported. Mark users `xdist_group("recordings")`."""
    return _recorded(shared / "data/value-diversity", tmp_path_factory, "paper")


@pytest.fixture(scope="session")
def recorded_default(shared, tmp_path_factory):
    """Of two models, since this scoring of all eighteen is slow."""
    whole, source = shared / "data/value-diversity", tmp_path_factory.mktemp("two-models")
    for file in (*whole.glob("data/*"), *whole.glob("*/grok-3_*"), *whole.glob("*/Qwen3-32B_*")):
        (source / file.parent.name).mkdir(exist_ok=True)
        shutil.copy(file, source / file.parent.name)
    return _recorded(source, tmp_path_factory, "default")
