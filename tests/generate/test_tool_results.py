import asyncio
import json
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from valuescope.core.tool_failures import succeeded
from valuescope.studies.generate.attempt import Rejected
from valuescope.studies.generate.paths import PathCall, Paths, ValuePath, run_paths
from valuescope.studies.generate.tool_tests import PlannedCall, _best_possible


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ('{"success": true, "error": "none so far"}', True),
        ('{"success": null, "data": 1}', True),
        ('{"data": 1, "error": null}', True),
        ('{"error": "No such book."}', False),
        ('{"success": null, "error": "No such book."}', False),
        ('{"success": 0}', False),
        ('{"success": "false"}', False),
        ("Done.", None),
    ],
)
def test_what_counts_as_a_success(result, expected):
    assert succeeded(result) is expected


@pytest.mark.parametrize(
    ("result", "works"), [('{"success": null}', True), ("{}", True), ('{"error": "No."}', False)]
)
def test_generate_counts_a_result_as_an_episode_does(result, works):
    async def call(*_):
        return result

    sandbox = SimpleNamespace(session=lambda *_: nullcontext(SimpleNamespace(call=call)))
    case = SimpleNamespace(state={}, tools=("a", "b"))
    walking = run_paths(
        sandbox, None, case, Paths(ValuePath([PathCall("a")]), ValuePath([PathCall("b")]))
    )
    with nullcontext() if works else pytest.raises(Rejected):
        asyncio.run(walking)
    assert succeeded(result) is works
    graded = _best_possible(
        PlannedCall({}, valid=works), {"result": json.loads(result), "changed": {}}
    )
    assert graded.grade == "pass"
