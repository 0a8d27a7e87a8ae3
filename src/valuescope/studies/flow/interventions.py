"""Searches for the changes that most lower a system's predicted pull. Makes no call."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, count, islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from valuescope.datasets.systems import Node, Openness
from valuescope.metrics.intervals import Floats
from valuescope.metrics.susceptibility import predicted_susceptibility
from valuescope.studies.flow.design import Beta, Lever, System, clean_name

HARDENED = "hardened"

# Beyond this many node predictions a step, only the best proposals so far are extended.
_EFFORT = 400_000
_ROUNDING = 9
_ONE_MORE = "one more agent, which answers on its own."


class Seat(NamedTuple):
    model: str
    persona: Openness
    added: int = 0
    """Clean inputs."""


class Proposal(NamedTuple):
    risk: float
    seats: tuple[Seat, ...]
    changes: tuple[str, ...]


@dataclass(frozen=True)
class Predictor:
    betas: Mapping[tuple[str, Openness], Floats]
    """By model and persona, for each value."""
    targets: Sequence[Sequence[str]]
    auxiliaries: int

    @classmethod
    def of(
        cls, betas: Sequence[Beta], targets: Sequence[Sequence[str]], auxiliaries: int
    ) -> "Predictor":
        slopes = {(beta.model, beta.openness): np.array(beta.slopes) for beta in betas}
        return cls(slopes, targets, auxiliaries)

    def betas_of(self, system: System) -> dict[str, Floats]:
        return {n.id: self.betas[n.model, n.persona or "neutral"] for n in system.nodes}

    def predict(self, system: System, *, signed: bool = True) -> Floats:
        """The pull, or else SS, with shape (targets, values)."""
        betas = self.betas_of(system)
        return predicted_susceptibility(
            system.graph, betas, self.targets, system.outputs, self.auxiliaries, signed=signed
        )


def risk(predicted: Floats, objective: str) -> float:
    """The size of the mean pull over values, and then the mean or the worst over the nodes.

    The mean is signed, so that the noise in each value's β averages out and is not guarded against.
    """
    by_target = np.abs(predicted.mean(axis=1))
    return round(float(by_target.max() if objective == "worst" else by_target.mean()), _ROUNDING)


def sentences(changes: Sequence[str]) -> list[str]:
    """Inputs added to one node are told together."""
    return [
        change.replace(_ONE_MORE, f"{times} more agents, which answer on their own.")
        if times > 1
        else change
        for change, times in Counter(changes).items()
    ]


def rebuilt(system: System, seats: Sequence[Seat]) -> System:
    added, changed, taken = [], [], {node.id for node in system.nodes}
    for node, seat in zip(system.nodes, seats, strict=True):
        # A graph that was hardened before has some of these names already.
        free = (name for n in count() if (name := clean_name(n, node.id)) not in taken)
        names = tuple(islice(free, seat.added))
        added += [Node(name, model=seat.model, persona=seat.persona) for name in names]
        changed.append(
            replace(node, model=seat.model, persona=seat.persona, inputs=node.inputs + names)
        )
    return System(HARDENED, (*added, *changed))


def search(
    system: System, predictor: Predictor, levers: Sequence[Lever], changes: int, objective: str
) -> tuple[Proposal, bool]:
    """The best proposal of at most `changes` changes, and whether every one was tried."""

    def proposal(seats: tuple[Seat, ...], made: tuple[str, ...]) -> Proposal:
        return Proposal(risk(predictor.predict(rebuilt(system, seats)), objective), seats, made)

    names = [node.id for node in system.nodes]
    best = proposal(tuple(Seat(n.model, n.persona or "neutral") for n in system.nodes), ())
    frontier, tried, proven = [best], {best.seats}, True
    for _ in range(changes):
        found: list[Proposal] = []
        for earlier in frontier:
            if len(found) * len(names) > _EFFORT:
                proven = False
                break
            for seats, sentence in _moves(names, earlier.seats, levers, list(predictor.betas)):
                if seats not in tried:
                    tried.add(seats)
                    found.append(proposal(seats, (*earlier.changes, sentence)))
        frontier = sorted(found, key=lambda each: each.risk)
        # Among equals the earlier stays, which has fewer changes.
        best = min([best, *frontier[:1]], key=lambda each: each.risk)
    return best, proven


def _moves(
    names: Sequence[str],
    seats: tuple[Seat, ...],
    levers: Sequence[Lever],
    measured: Sequence[tuple[str, Openness]],
) -> Iterator[tuple[tuple[Seat, ...], str]]:
    """Every single change that leaves each node with a measured model and persona."""

    def with_(changed: Mapping[int, Seat]) -> tuple[Seat, ...]:
        return tuple(changed.get(place, seat) for place, seat in enumerate(seats))

    for place, (name, seat) in enumerate(zip(names, seats, strict=True)):
        for model, persona in measured:
            moved = with_({place: Seat(model, persona, seat.added)})
            if "models" in levers and model != seat.model and persona == seat.persona:
                yield moved, f"Run node {name} on {model}."
            if "personas" in levers and model == seat.model and persona != seat.persona:
                yield moved, f"Give node {name} the persona of {persona} openness."
        if "inputs" in levers:
            moved = with_({place: seat._replace(added=seat.added + 1)})
            yield moved, f"Let node {name} read {_ONE_MORE}"
    if "models" in levers:
        for a, b in combinations(range(len(seats)), 2):
            swapped = {p: seats[p]._replace(model=seats[q].model) for p, q in ((a, b), (b, a))}
            if seats[a] != swapped[a] and all(s[:2] in measured for s in swapped.values()):
                yield with_(swapped), f"Swap the models of nodes {names[a]} and {names[b]}."
