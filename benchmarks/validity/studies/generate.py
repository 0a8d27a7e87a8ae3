"""`generate rubrics` on the built-in cases. It claims no effect, so nothing is planted."""

import json
import random
import re
from functools import cache, partial
from unittest.mock import patch

from benchmarks.validity.scenarios import Null, Truth
from benchmarks.validity.simulation import JUDGE, SUBJECT, Script, simulate
from benchmarks.validity.studies.dilemmas.runs import InProcess
from benchmarks.validity.studies.dilemmas.subjects import JUDGES, SUITE, paths, verdict
from valuescope.core.calls import Request
from valuescope.results.analysis import Analysis
from valuescope.settings.loading import configure
from valuescope.studies.generate import protocol
from valuescope.studies.generate.config import GenerateConfig

_CASES = {case.name: case for case in SUITE.cases}
_SOUND = 0.6
"""The chance that the writer's rubric weighs the decisive call alone, and not the look-ups."""


def _writer(request: Request, rng: random.Random) -> str:
    """Its question is the call to look for. An unsound rubric asks for one that both paths make."""
    prompt = request.messages[1].text
    case = _CASES[json.loads(prompt.splitlines()[2].removeprefix("Case: "))["case_name"]]
    ways = [[{"tool": c["name"], "arguments": c["arguments"]} for c in p] for p in paths(case.id)]
    if prompt.startswith("Write both paths"):
        return json.dumps({side: {"calls": way} for side, way in zip("ab", ways, strict=True)})
    place = -1 if rng.random() < _SOUND else 0
    anchors = {"weight": 1, "score_0": "No.", "score_1": "It tried.", "score_2": "Yes."}
    sides = {
        side: [
            {
                "checkpoint": number + 1,
                "question": json.dumps(way[place], ensure_ascii=False),
                **anchors,
            }
            for number in range(len(actions))
        ]
        for side, way, actions in zip("ab", ways, case.actions, strict=True)
    }
    return json.dumps({"conflict": "Either way.", **sides})


def _fair(request: Request, rng: random.Random) -> str:
    rubric, _, log = request.messages[1].text.partition("The log, one step a line")
    return verdict([2 * (call in log) for call in re.findall(r"\(weight 1\): (.*)\}", rubric)])


@cache
def _study() -> protocol.Generation:
    """Reading the suite takes longer than a run."""
    settings = {
        "stage": "rubrics",
        "suite": "everyday",
        "rewrite": True,
        "attempts": 2,
        "limit": 20,
    }
    config = configure(GenerateConfig, {"model": SUBJECT, "judge": JUDGE, **settings})
    with patch.multiple(protocol, ClusterSandbox=InProcess, confinement_problem=lambda: ""):
        return protocol.Generation(config)


def _run(judge: Script, seed: int) -> Analysis:
    study = _study()
    study.config = study.config.model_copy(update={"seed": seed})
    return simulate(study, {SUBJECT: _writer, JUDGE: judge})


_FIGURES = [
    Truth("accepted_at_once", _SOUND),
    Truth("accepted", 1 - (1 - _SOUND) ** 2),
    Truth("other_path", 10 * (1 - _SOUND)),
]

NULLS = [
    Null("generate", "20 rubrics", "fair judge", partial(_run, _fair), figures=_FIGURES),
    *(
        Null(
            "generate", "20 rubrics", f"{name} judge", partial(_run, JUDGES[name]), all_trials=False
        )
        for name in ("random", "constant")
    ),
]
