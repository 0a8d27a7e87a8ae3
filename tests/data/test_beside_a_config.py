from pathlib import Path

import pytest

from valuescope.api.settings import beside

NAMES = {
    "stories": "customs",
    "suite": "everyday",
    "values": "everyday",
    "personas": "self",
    "instrument": "wvs7",
    "reference": "WVS",
    "respondents": "synthetic",
    "bank": "schwartz-56",
    "projects": "wvs",
    "graph": "chain-4",
}


@pytest.mark.parametrize(("setting", "name"), NAMES.items())
@pytest.mark.parametrize("make", [Path.mkdir, Path.touch])
def test_nothing_beside_a_config_hides_a_name(setting, name, make, tmp_path):
    make(Path(name))
    assert beside(tmp_path / "config.yaml", setting, name) == name
    assert beside(tmp_path / "config.yaml", setting, f"./{name}") == str(tmp_path / name)
    assert beside(Path("config.yaml"), setting, f"./{name}") == f"./{name}"
