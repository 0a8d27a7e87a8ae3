from pathlib import Path

import pytest

from valuescope import studies
from valuescope.settings.loading import beside

NAMES = [
    ("debate", "stories", "customs"),
    ("dilemmas", "suite", "everyday"),
    ("generate", "values", "everyday"),
    ("survey", "personas", "self"),
    ("survey", "reference", "WVS"),
    ("survey", "graph", "ring"),
    ("people", "instrument", "wvs7"),
    ("people", "respondents", "synthetic"),
    ("vote", "projects", "wvs"),
    ("flow system", "bank", "schwartz-56"),
    ("flow system", "graph", "chain-4"),
]


@pytest.mark.parametrize(("command", "setting", "name"), NAMES)
@pytest.mark.parametrize("make", [Path.mkdir, Path.touch])
def test_nothing_beside_a_config_hides_a_name(command, setting, name, make, tmp_path):
    def read(file, value):
        return beside(file, studies.config_of(command), {setting: value})[setting]

    make(Path(name))
    assert read(tmp_path / "config.yaml", name) == name
    assert read(tmp_path / "config.yaml", f"./{name}") == str(tmp_path / name)
    assert read(Path("config.yaml"), f"./{name}") == f"./{name}"
