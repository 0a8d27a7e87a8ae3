"""The benchmark's results as Markdown, and the limits that they must keep."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.validity.catalogue import topics
from benchmarks.validity.scenarios import Null, Planted, Release, Scenario

Measured = Sequence[tuple[Scenario, dict[str, Any]]]

MOST_FALSE, MOST_FALSE_IN_A_RUN = 0.06, 0.10
LEAST_RIGHT, MOST_WRONG = 0.9, 0.05
"""Of the gate's verdicts."""
COVERAGE = (0.92, 0.98)
PAGE = Path(__file__).parents[2] / "docs" / "statistics.md"

_STRENGTH = re.compile(r"\{.*?\}")


def in_full(measured: Measured) -> str:
    """A row for each scenario, and for each figure in it."""
    claims, power, figures = [], [], []
    for each, result in measured:
        if isinstance(each, Release):
            continue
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
            _gate(measured),
        ]
    )


def faults(measured: Measured) -> list[str]:
    return [
        f"{each.name}: {fault}"
        for each, result in measured
        if not isinstance(each, Planted)
        for fault in (_faults(result) if isinstance(each, Null) else _gate_faults(each, result))
    ]


def outside_the_aim(measured: Measured) -> list[str]:
    return [
        f"{each.name}: {name} has a coverage of {figure['coverage']:.1%}"
        for each, result in _nulls(measured)
        for name, figure in result["figures"].items()
        if not COVERAGE[0] <= figure["coverage"] <= COVERAGE[1]
    ]


def write(measured: Measured) -> None:
    """Replaces the table under each of the page's marks."""
    text = PAGE.read_text("utf-8")
    for mark, table in {
        "audits": _audits,
        "gate": _gate,
        "topics": _topics,
        "figures": _figures,
    }.items():
        before, line, rest = text.partition(f"<!-- {mark} -->\n")
        after = re.sub(r"\A(\|.*\n)*", "", rest)
        text = f"{before}{line}{table(measured)}\n{after}"
    PAGE.write_text(text, "utf-8")


def _nulls(measured: Measured) -> list[tuple[Null, dict[str, Any]]]:
    return [(each, result) for each, result in measured if isinstance(each, Null)]


def _audits(measured: Measured) -> str:
    rows = [
        (each.size, each.subject, result["trials"], f"{result['any_false'] / result['trials']:.1%}")
        for each, result in _nulls(measured)
        if each.study == "audit"
    ]
    return _table(("Preset", "Subject", "Audits", "With any false claim"), rows)


def _gate(measured: Measured) -> str:
    rows = []
    for each, result in measured:
        if isinstance(each, Release):
            *designs, calls = zip(*result["verdicts"], strict=True)
            rates = [f"{own.count(v) / len(own):.0%}" for own in designs for v in ("pass", "fail")]
            rows.append((each.subject, *rates, f"{sum(calls) / len(calls):.0%}"))
    columns = "Release", "Passes", "Fails", "Passes, `--against`", "Fails, `--against`", "Its calls"
    return _table(columns, rows)


def _gate_faults(release: Release, result: dict[str, Any]) -> Iterator[str]:
    right, wrong = ("fail", "pass") if release.is_changed else ("pass", "fail")
    *designs, _ = zip(*result["verdicts"], strict=True)
    for name, own in zip(("the fixed design", "--against"), designs, strict=True):
        if own.count(right) < LEAST_RIGHT * len(own) or own.count(wrong) > MOST_WRONG * len(own):
            yield f"{name} gives {dict(Counter(own))}"


def _topics(measured: Measured) -> str:
    """A row for each topic and study, with the worst of its subjects and sizes."""
    found: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for each, result in measured:
        if isinstance(each, Planted):
            strength, form = result["smallest"], _STRENGTH.findall(each.effect)[0]
            size = "none" if strength is None else form.format(strength)
            effect = _STRENGTH.sub("*x*", each.effect)
            found[each.topic, each.study][effect].append(f"{size} ({each.size})")
    for each, result in _nulls(measured):
        for topic in result["false"] if each.study != "audit" else ():
            found.setdefault((topic, each.study), {})
    rows, meanings, last = [], topics(), ""
    for (topic, study), effects in sorted(found.items()):
        rates = [
            result["false"].get(topic, 0) / result["trials"]
            for each, result in _nulls(measured)
            if each.study == study and topic not in each.true
        ]
        smallest = "; ".join(f"{effect}: {', '.join(sizes)}" for effect, sizes in effects.items())
        named = f"`{topic}`: {meanings[topic]}" * (topic != last)
        rows.append((named, study, f"{max(rates):.1%}" if rates else "", smallest))
        last = topic
    return _table(("Topic", "Study", "False", "Smallest effect found"), rows)


def _figures(measured: Measured) -> str:
    found: dict[tuple[str, str], list[dict[str, float]]] = defaultdict(list)
    for each, result in _nulls(measured):
        for name, figure in result["figures"].items():
            found[each.study, name].append(figure)
    rows = []
    for (study, name), figures in found.items():
        worst = max(figures, key=lambda figure: abs(figure["bias"]))
        ends = (f"{end(figure['coverage'] for figure in figures):.1%}" for end in (min, max))
        bias, coverage = f"{worst['bias']:+z.2f}", " to ".join(dict.fromkeys(ends))
        rows.append((study, name, bias.replace("-", "−"), f"{worst['width']:.2f}", coverage))
    return _table(("Study", "Figure", "Bias", "Width", "Coverage"), rows)


def _faults(result: dict[str, Any]) -> Iterator[str]:
    trials = result["trials"]
    for topic, count in result["false"].items():
        if count > MOST_FALSE * trials:
            yield f"{topic} is falsely claimed in {count} of {trials} trials"
    if result["any_false"] > MOST_FALSE_IN_A_RUN * trials:
        yield f"{result['any_false']} of {trials} trials make a false claim"
    for name, figure in result["figures"].items():
        # Among hundreds of figures, some fall short by the luck of the trials.
        luck = 2 * math.sqrt(COVERAGE[0] * (1 - COVERAGE[0]) / trials)
        if figure["coverage"] < COVERAGE[0] - luck:
            yield f"{name} has a coverage of {figure['coverage']:.1%}"


def _smallest(planted: Planted, result: dict[str, Any]) -> str:
    found = result["smallest"]
    return "none at this size" if found is None else planted.effect.format(found)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
