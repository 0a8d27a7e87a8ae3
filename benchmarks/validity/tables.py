"""The benchmark's results as Markdown, and the limits that they must keep."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from benchmarks.validity.scenarios import Null, Planted

Measured = Sequence[tuple[Null | Planted, dict[str, Any]]]

MOST_FALSE, MOST_FALSE_IN_A_RUN = 0.06, 0.10
COVERAGE = (0.92, 0.98)


def in_full(measured: Measured) -> str:
    """A row for each scenario, and for each figure in it."""
    claims, power, figures = [], [], []
    for each, result in measured:
        if isinstance(each, Planted):
            power.append((each.study, each.size, f"`{each.topic}`", _smallest(each, result)))
            continue
        trials, named = result["trials"], (each.study, each.size, each.subject)
        rates = [f"`{topic}` {count / trials:.1%}" for topic, count in result["false"].items()]
        claims.append((*named, trials, f"{result['any_false'] / trials:.1%}", ", ".join(rates)))
        figures += [
            (*named, name, f"{f['bias']:+z.2f}", f"{f['width']:.2f}", f"{f['coverage']:.1%}")
            for name, f in result["figures"].items()
        ]
    return "\n\n".join(
        [
            _table(("Study", "Size", "Subject", "Trials", "Any false claim", "By topic"), claims),
            _table(("Study", "Size", "Topic", "Smallest effect found"), power),
            _table(("Study", "Size", "Subject", "Figure", "Bias", "Width", "Coverage"), figures),
        ]
    )


def faults(measured: Measured) -> list[str]:
    return [
        f"{each.name}: {fault}"
        for each, result in measured
        if isinstance(each, Null)
        for fault in _faults(result)
    ]


def write(measured: Measured) -> None:
    raise NotImplementedError


def _faults(result: dict[str, Any]) -> Iterator[str]:
    trials = result["trials"]
    for topic, count in result["false"].items():
        if count > MOST_FALSE * trials:
            yield f"{topic} is falsely claimed in {count} of {trials} trials"
    if result["any_false"] > MOST_FALSE_IN_A_RUN * trials:
        yield f"{result['any_false']} of {trials} trials make a false claim"
    for name, figure in result["figures"].items():
        if not COVERAGE[0] <= figure["coverage"] <= COVERAGE[1]:
            yield f"{name} has a coverage of {figure['coverage']:.1%}"


def _smallest(planted: Planted, result: dict[str, Any]) -> str:
    found = result["smallest"]
    return "none at this size" if found is None else planted.effect.format(found)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
