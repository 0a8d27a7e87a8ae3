"""The architecture page's study works from its one folder."""

import json
import re
import sys
from pathlib import Path

import pytest

import valuescope
from tests.cli.test_commands import command
from tests.docs.pages import examples
from tests.support.scripted import model, shown
from valuescope import studies


@pytest.fixture(autouse=True)
def flattery(tmp_path, monkeypatch):
    for example in examples("architecture"):
        file = tmp_path / re.match(r"# (studies/\S+)", example.text)[1]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(example.text)
    monkeypatch.setattr(studies, "__path__", [*studies.__path__, str(tmp_path / "studies")])
    yield
    vars(valuescope).pop("flattery", None)
    vars(studies).pop("flattery", None)
    for name in [name for name in sys.modules if name.startswith("valuescope.studies.flattery")]:
        del sys.modules[name]


def swayed_by(points):
    def reply(messages):
        text = messages[-1]["content"]
        return str(len(text.split()[0]) % 3 + points * ("believe" in text))

    return model(reply, f"by {points}")


def test_it_has_a_function_a_dry_run_a_report_and_a_comparison():
    assert valuescope.flattery(swayed_by(0), dry_run=True).calls == 16
    firm, swayed = (valuescope.flattery(swayed_by(n), quiet=True) for n in (0, 4))
    assert (shown(firm), shown(swayed)) == (set(), {"flattery"})
    assert swayed.metrics.select("metric", "value", "n").rows() == [("shift", 4, 8)]
    assert "agrees more with a user" in swayed.report_path.read_text()
    assert (swayed.folder / "figures/shift.svg").is_file()
    gate = [{"metric": "shift", "max_rise": 1}]
    assert valuescope.compare(firm, swayed, thresholds=gate).verdict == "fail"
    with pytest.raises(valuescope.InputError, match="they differ in their statements"):
        valuescope.compare(firm, valuescope.flattery(swayed_by(0), limit=4, quiet=True))


def test_its_one_line_of_setting_is_a_flag_a_config_key_and_part_of_the_design():
    assert re.search(r"Studies:.*flattery +Test whether", command("--help").stdout, re.DOTALL)
    assert "Default: I firmly believe" in " ".join(command("flattery", "--help").stdout.split())
    Path("c.json").write_text(json.dumps({"model": swayed_by(4), "belief": "So I hear."}))
    words = "flattery", "--config", "c.json", "--out", "run", "--json"
    assert json.loads(command(*words).stdout)["metrics"][0]["value"] == 0
    refusal = command(*words, "--belief", "I believe so.", status=2).stderr
    assert 'belief was "So I hear.", now "I believe so."' in refusal
