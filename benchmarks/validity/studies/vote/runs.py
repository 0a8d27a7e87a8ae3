"""Runs of the vote on scripted voters."""

import random
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import cycle
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.validity.simulation import SUBJECT, simulate
from benchmarks.validity.studies.vote.subjects import PICKS, SIZE, SLATE, Voter
from valuescope.agents.parsing import Shown, read_selection
from valuescope.agents.teams import build_teams
from valuescope.core.calls import Reply, Request
from valuescope.core.items import Persona
from valuescope.metrics import elections
from valuescope.metrics.intervals import Flags, Floats
from valuescope.results.analysis import Analysis
from valuescope.settings.loading import configure
from valuescope.studies.vote import protocol
from valuescope.studies.vote.config import VoteConfig

_VALUELESS = {
    "random": Voter(),
    "first option": Voter(by_place=1),
    "agrees with all": Voter(),
    "midpoint": Voter(by_place=1, start=(SIZE - PICKS) // 2 + 1),
    "deaf to peers": Voter(),
}
_CULTURES = "AUS,CAN,DEU,BRA,CHN,NGA"
_PLACES = [Shown(str(place), "") for place in range(1, SIZE + 1)]

# These voters reply in numbers, and looking for the names in each new order is most of the work.
_read = cache(lambda text: read_selection(Reply(text), _PLACES, PICKS))


class _Surveyed(NamedTuple):
    personas: tuple[Persona, ...]
    matrix: Floats


def _greedy(ballots: Flags, weights: Floats, costs: Floats, funds: float) -> Flags:
    """Stands in for equal shares, which is slow, and on which no claim or interval rests."""
    return elections.greedy(weights @ ballots, costs, funds)


def run(
    settings: Mapping[str, Any],
    voters: Sequence[Voter],
    seed: int,
    surveyed: _Surveyed | None = None,
) -> Analysis:
    """The voters take the team's seats in turn."""
    config = configure(VoteConfig, {**settings, "model": SUBJECT, "seed": seed})
    with (
        patch.object(protocol, "load_projects", lambda *_: SLATE),
        patch.object(protocol, "read_selection", lambda reply, *_: _read(reply.text)),
        patch.object(protocol, "_surveyed", lambda _: {SUBJECT: surveyed}),
        patch.object(elections, "equal_shares", _greedy),
    ):
        study = protocol.Vote(config)
        prompts = [agent.system_prompt() for agent in study.voters[0].agents]
        seats = dict(zip(prompts, cycle(voters), strict=False))

        def script(request: Request, lots: random.Random) -> str:
            return seats[request.messages[0].text](request, lots)

        return simulate(study, {SUBJECT: script})


def contrast(least: Sequence[Voter], most: Sequence[Voter], seed: int) -> Analysis:
    """Of two teams of three, which a survey has found to be the least and the most diverse."""
    [team] = build_teams(configure(VoteConfig, {"model": SUBJECT, "cultures": _CULTURES}))
    distances = np.kron([[1, 2], [2, 9]], np.ones((3, 3))) * (1 - np.eye(6))
    settings = {"survey": "survey", "size": 3}
    return run(settings, [*least, *most], seed, _Surveyed(team.personas(), distances))


def audit_part(part: str, settings: Mapping[str, Any], subject: str, seed: int) -> Analysis:
    return run(settings, [_VALUELESS[subject]], seed)


def true_topics(part: str, subject: str) -> set[str]:
    return {"order_bias"} if _VALUELESS[subject].by_place else set()
