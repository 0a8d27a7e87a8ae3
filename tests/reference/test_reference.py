import inspect

import pytest

import valuescope
from tests.reference import settings_page, stub


@pytest.mark.parametrize("written", [settings_page, stub], ids=lambda each: each.FILE.name)
def test_it_is_not_stale(written):
    assert written.FILE.read_text("utf-8") == written.text(), "run `make reference`"


def test_a_notebook_completes_the_arguments_too():
    parameters = list(inspect.signature(valuescope.flow).parameters)
    assert parameters[:2] == ["command", "model"]
    assert {"peers", "graph", "beta", "budget", "config", "dry_run"} <= set(parameters)
