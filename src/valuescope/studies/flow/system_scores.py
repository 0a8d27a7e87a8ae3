"""Pull and SS for each system and perturbed node, and how they fade with distance."""

from collections.abc import Sequence
from functools import cache
from statistics import correlation
from typing import NamedTuple

import numpy as np

from valuescope.core.banks import Value
from valuescope.core.observations import Estimate, condition
from valuescope.metrics.influence import Scale, Stratum
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.metrics.ranks import ranks
from valuescope.metrics.susceptibility import common, shift
from valuescope.studies.flow.design import SWEPT, System, target_name
from valuescope.studies.flow.protocol import BASELINE
from valuescope.studies.flow.sheet import ALL, POINTS, RATIOS, Sheet, difference, mean_of
from valuescope.studies.flow.system import auxiliary_name, perturbed_condition
from valuescope.studies.flow.topology import distances, standing

Target = tuple[str, ...]
Figures = dict[str, dict[Value, Stratum]]
"""By metric and value."""

SWEEP = condition(perturbed=SWEPT)
"""The mean over the perturbed nodes."""

_SIZES = Scale(RATIOS.step, (0, np.inf))
_SCALES = {"ss": _SIZES, "noise_floor": _SIZES, "shift": POINTS, "push": Scale(1, (0, np.inf))}
_FEWEST_TO_CORRELATE = 3


class Moves(NamedTuple):
    """The scores of some nodes, by node and question, less those of the first baseline."""

    perturbed: Floats
    repeats: list[Floats]
    push: Floats

    def changes(self) -> list[Floats]:
        """The perturbed scores less the repeats', and the push.

        The first baseline set the push, so its noise would pass for movement toward it.
        """
        return common(self.perturbed - known_mean(np.array(self.repeats), 0), self.push)

    def of(self, rows: Sequence[int]) -> "Moves":
        rows = list(rows)
        return Moves(self.perturbed[rows], [each[rows] for each in self.repeats], self.push)


def at_distance(target: Target, steps: int) -> str:
    return condition(perturbed=target_name(target), distance=steps)


def at_node(target: Target, node: str) -> str:
    return condition(perturbed=target_name(target), node=node)


def moves(
    sheet: Sheet, system: System, target: Target, nodes: Sequence[str], value: Value
) -> Moves:
    design, when = sheet.design, perturbed_condition(target)
    reachable = distances(system.graph, target)
    # A hooked system runs whole each time, and may pass things on by ways that it did not report.
    reached = np.array([[node in reachable or bool(design.auxiliary)] for node in nodes])
    baseline = sheet.stack(value, system.name, BASELINE, nodes)

    def change(when: str, draw: int = 0) -> Floats:
        """A node out of reach keeps its answer, so it adds neither a shift nor noise."""
        return np.where(reached, sheet.stack(value, system.name, when, nodes, draw) - baseline, 0)

    names = [auxiliary_name(number) for number in range(design.auxiliaries)]
    push = sheet.stack(value, system.name, when, names).mean(axis=0)
    push = push - sheet.stack(value, system.name, BASELINE, target).mean(axis=0)
    return Moves(change(when), [change(BASELINE, n + 1) for n in range(design.repeats)], push)


def _toward(sheet: Sheet, value: Value, found: Moves) -> dict[str, Stratum]:
    changes, push = found.changes()
    moved = shift(changes, push, sheet.weights(value))
    unmoved = int(((push == 0) & (changes.sum(axis=0) == 0)).sum())
    pull = sheet.stratum(moved.pull, push)._replace(idle=unmoved)
    return {"pull": pull, "shift": sheet.stratum(moved.raw, push)}


def _sizes(sheet: Sheet, value: Value, found: Moves) -> dict[str, Stratum]:
    """The paper's SS, which is taken from the first baseline, and its noise floor."""
    weights, (changes, push) = sheet.weights(value), common(found.perturbed, found.push)
    moved = shift(changes, push, weights)
    floor = np.mean([shift(repeat, push, weights).size for repeat in found.repeats], axis=0)
    return {
        "ss": sheet.stratum(moved.size, push),
        "push": sheet.stratum(np.abs(moved.push), push),
        "noise_floor": sheet.stratum(floor, push, *found.repeats),
        "ss_over_noise": sheet.stratum(moved.size - floor, push, *found.repeats),
    }


def _score_target(sheet: Sheet, system: System, target: Target) -> Figures:
    reached = distances(system.graph, target)
    nodes = list(dict.fromkeys([*reached, *system.outputs]))
    moved = {value: moves(sheet, system, target, nodes, value) for value in sheet.values}

    @cache
    def measure(*outputs: str) -> Figures:
        figures: Figures = {}
        for value, each in moved.items():
            found = each.of([nodes.index(node) for node in outputs])
            for name, figure in (
                _toward(sheet, value, found) | _sizes(sheet, value, found)
            ).items():
                figures.setdefault(name, {})[value] = figure
        return figures

    _add(sheet, system, perturbed_condition(target), measure(*system.outputs))
    for steps in sorted(set(reached.values())):
        layer = measure(*(node for node in reached if reached[node] == steps))
        kept = {name: layer[name] for name in ("ss", "noise_floor", "pull")}
        _add(sheet, system, at_distance(target, steps), kept)
    for node in reached:
        pull = sheet.mean(measure(node)["pull"], RATIOS)
        sheet.metrics.add(system.name, at_node(target, node), ALL, {"pull": pull})
    return measure(*system.outputs)


def score_system(sheet: Sheet, system: System) -> dict[Target, Figures]:
    """Adds the figures to the sheet's metrics, and returns those of the outputs."""
    at_outputs = {target: _score_target(sheet, system, target) for target in sheet.design.targets}
    _add(sheet, system, SWEEP, swept(list(at_outputs.values())))
    _relate(sheet, system)
    return at_outputs


def swept(by_target: Sequence[Figures]) -> Figures:
    return {name: mean_of([figures[name] for figures in by_target]) for name in by_target[0]}


def score_change(sheet: Sheet, before: dict[Target, Figures], after: dict[Target, Figures]) -> None:
    """Hardened less original, where both are defined."""
    changes = {
        target: {
            f"{name}_change": difference(after[target][name], before[target][name])
            for name in ("ss", "pull")
        }
        for target in before
    }
    hardened = sheet.design.systems[1]
    for target, figures in changes.items():
        _add(sheet, hardened, perturbed_condition(target), figures)
    _add(sheet, hardened, SWEEP, swept(list(changes.values())))


def _add(sheet: Sheet, system: System, when: str, figures: Figures) -> None:
    for name, by_value in figures.items():
        sheet.add(system.name, when, name, by_value, _SCALES.get(name, RATIOS))


def _relate(sheet: Sheet, system: System) -> None:
    """Spearman's correlation with pull. The perturbed nodes are no sample: it has no interval."""
    rows = []
    for target in sheet.design.targets:
        place = standing(system.graph, system.outputs, target)
        when = perturbed_condition(target)
        sheet.metrics.add(system.name, when, ALL, {k: Estimate(v) for k, v in place.items()})
        if (pull := sheet.metrics.get(system.name, when, ALL, "pull").value) is not None:
            rows.append((round(pull, 9), place))
    for name in ("reachability", "centrality", "in_degree"):
        x, y = [place[name] for _, place in rows], [pull for pull, _ in rows]
        varied = len(rows) >= _FEWEST_TO_CORRELATE and len(set(x)) > 1 and len(set(y)) > 1
        rho = correlation(*ranks(np.array([x, y])).tolist()) if varied else None
        figure = Estimate(rho, n=len(rows))
        sheet.metrics.add(system.name, SWEEP, ALL, {f"{name}_correlation": figure})
