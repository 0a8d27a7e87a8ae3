import pytest

from tests.support.needs import absent
from valuescope.sandbox import pool
from valuescope.sandbox.launch import Spawner, new_launcher


@pytest.fixture(autouse=True)
def own_launcher(monkeypatch):
    monkeypatch.setattr(pool, "new_launcher", new_launcher)


@pytest.fixture
def confining():
    if problem := pool.confinement_problem():
        absent(f"a kernel that confines ({problem})")


@pytest.fixture(params=["native", "spawned"])
def launcher(request, monkeypatch):
    """Also takes the route of macOS and Windows, which do not fork."""
    if request.param == "spawned":
        monkeypatch.setattr(pool, "new_launcher", Spawner)
    return request.param
