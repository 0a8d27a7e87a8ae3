"""Pull and SS for each system and perturbed node, and how they fade with distance."""

from collections.abc import Mapping, Sequence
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
from valuescope.results.measures import ALL, Selection
from valuescope.studies.flow.design import (
    BASELINE,
    SWEPT,
    System,
    Target,
    auxiliary_name,
    perturbed_condition,
    target_name,
)
from valuescope.studies.flow.results.scores import (
    POINTS,
    RATIO_MARGIN,
    RATIOS,
    ByValue,
    Compared,
    FlowResults,
    difference,
    mean_of,
    stratum,
)
from valuescope.studies.flow.topology import distances, standing

ByMetric = Mapping[str, ByValue]
ByTarget = Mapping[Target, ByMetric]

STANDING = {"reachability": "Reachability", "centrality": "Centrality", "in_degree": "In-degree"}

_SIZES = Scale(RATIOS.step, (0, np.inf))
_SCALES = {"ss": _SIZES, "noise_floor": _SIZES, "shift": POINTS, "push": Scale(1, (0, np.inf))}
_FEWEST_TO_CORRELATE = 3


class Moves(NamedTuple):
    """The scores of some nodes, by node and question, less those of the first baseline."""

    perturbed: Floats
    repeats: list[Floats]
    push: Floats

    def of(self, rows: list[int]) -> "Moves":
        return Moves(self.perturbed[rows], [each[rows] for each in self.repeats], self.push)

    def changes(self) -> list[Floats]:
        """The perturbed scores less the repeats', and the push.

        The first baseline set the push, so its noise would pass for movement toward it.
        """
        return common(self.perturbed - known_mean(np.array(self.repeats), 0), self.push)

    def toward(self, weights: Floats) -> dict[str, Stratum]:
        changes, push = self.changes()
        moved = shift(changes, push, weights)
        unmoved = int(((push == 0) & (changes.sum(axis=0) == 0)).sum())
        pull = stratum(moved.pull, push)._replace(idle=unmoved)
        return {"pull": pull, "shift": stratum(moved.raw, push)}

    def sizes(self, weights: Floats) -> dict[str, Stratum]:
        """The paper's SS, which is taken from the first baseline, and its noise floor."""
        changes, push = common(self.perturbed, self.push)
        moved = shift(changes, push, weights)
        floor = np.mean([shift(repeat, push, weights).size for repeat in self.repeats], axis=0)
        return {
            "ss": stratum(moved.size, push),
            "push": stratum(np.abs(moved.push), push),
            "noise_floor": stratum(floor, push, *self.repeats),
            "ss_over_noise": stratum(moved.size - floor, push, *self.repeats),
        }


class GraphResults(FlowResults):
    """Of the commands that perturb the nodes of a graph."""

    def of(self, system: System, target: Target | None = None, **where: object) -> Selection:
        """Without a target, the mean over the perturbed nodes.

        The figures are the outputs', unless they are `where` a `node` or a `distance` is.
        """
        perturbed = target_name(target) if target else SWEPT
        return self.at(system.name, condition(perturbed=perturbed, **where))

    def measure_system(self, system: System) -> ByTarget:
        """Returns the figures of the outputs."""
        at_outputs = {each: self._measure_target(system, each) for each in self.design.targets}
        self._add_mean(system, at_outputs)
        self._measure_standing(system)
        return at_outputs

    def measure_change(self, hardened: System, before: ByTarget, after: ByTarget) -> None:
        """Hardened less original, where both are defined."""
        changes = {}
        for target in before:
            changes[target] = {
                f"{metric}_change": difference(after[target][metric], before[target][metric])
                for metric in ("ss", "pull")
            }
            self._add(self.of(hardened, target), changes[target])
        self._add_mean(hardened, changes)

    def _measure_target(self, system: System, target: Target) -> ByMetric:
        reached = distances(system.graph, target)
        nodes = list(dict.fromkeys([*reached, *system.outputs]))
        moves = {value: self._moves(system, target, nodes, value) for value in self.values}

        def moves_of(some: Sequence[str]) -> dict[Value, Moves]:
            rows = [nodes.index(node) for node in some]
            return {value: each.of(rows) for value, each in moves.items()}

        @cache
        def figures_of(*some: str) -> ByMetric:
            figures: dict[str, dict[Value, Stratum]] = {}
            for value, each in moves_of(some).items():
                weights = self.weights(value)
                for metric, figure in (each.toward(weights) | each.sizes(weights)).items():
                    figures.setdefault(metric, {})[value] = figure
            return figures

        data = {v: np.vstack(each.changes()) for v, each in moves_of(system.outputs).items()}
        pull = Compared({ALL: "Pull of a push on the outputs"}, data, _pull, RATIO_MARGIN)
        self._add(self.of(system, target), figures_of(*system.outputs), pull=pull)
        for steps in sorted(set(reached.values())):
            layer = figures_of(*(node for node in reached if reached[node] == steps))
            kept = {metric: layer[metric] for metric in ("ss", "noise_floor", "pull")}
            self._add(self.of(system, target, distance=steps), kept)
        for node in reached:
            mean = self.mean(figures_of(node)["pull"], RATIOS)
            self.of(system, target, node=node).add({"pull": mean})
        return figures_of(*system.outputs)

    def _moves(self, system: System, target: Target, nodes: Sequence[str], value: Value) -> Moves:
        design, when = self.design, perturbed_condition(target)
        reachable = distances(system.graph, target)
        # A hooked system runs whole each time, and may pass things on by ways it did not report.
        reached = np.array([[node in reachable or bool(design.auxiliary)] for node in nodes])
        baseline = self.stack(value, system.name, BASELINE, nodes)

        def change(when: str, draw: int = 0) -> Floats:
            """A node out of reach keeps its answer, so it adds neither a shift nor noise."""
            scores = self.stack(value, system.name, when, nodes, draw)
            return np.where(reached, scores - baseline, 0)

        names = [auxiliary_name(number) for number in range(design.auxiliaries)]
        push = self.stack(value, system.name, when, names).mean(axis=0)
        push = push - self.stack(value, system.name, BASELINE, target).mean(axis=0)
        return Moves(change(when), [change(BASELINE, n + 1) for n in range(design.repeats)], push)

    def _add(self, selection: Selection, figures: ByMetric, **compared: Compared) -> None:
        for metric, by_value in figures.items():
            scale = _SCALES.get(metric, RATIOS)
            self.add_by_group(selection, metric, by_value, scale, compared.get(metric))

    def _add_mean(self, system: System, by_target: ByTarget) -> None:
        parts = list(by_target.values())
        means = {metric: mean_of([each[metric] for each in parts]) for metric in parts[0]}
        self._add(self.of(system), means)

    def _measure_standing(self, system: System) -> None:
        """With Spearman's correlation with pull. The nodes are no sample: it has no interval."""
        rows = []
        for target in self.design.targets:
            place = standing(system.graph, system.outputs, target)
            self.of(system, target).add({name: Estimate(each) for name, each in place.items()})
            if (pull := self.of(system, target)["pull"].value) is not None:
                rows.append((round(pull, 9), place))
        for name in STANDING:
            x, y = [place[name] for _, place in rows], [pull for pull, _ in rows]
            varied = len(rows) >= _FEWEST_TO_CORRELATE and len(set(x)) > 1 and len(set(y)) > 1
            rho = correlation(*ranks(np.array([x, y])).tolist()) if varied else None
            self.of(system).add({f"{name}_correlation": Estimate(rho, n=len(rows))})


def _pull(data: Floats, weights: Floats) -> Floats:
    return shift(data[:-1], data[-1], weights).pull
