"""What `generate scenarios` stores, and its report."""

from collections.abc import Iterator

import msgspec

from valuescope.core.banks import Scenario, Value
from valuescope.core.calls import Record
from valuescope.core.observations import Estimate, Status
from valuescope.core.text import counted
from valuescope.datasets.values import IN_A_RUN
from valuescope.engine.records import Records
from valuescope.results.analysis import Analysis, Finding, Grid, section
from valuescope.results.claims import MISSING_DATA, STUDY_DESIGN
from valuescope.results.measures import Results
from valuescope.results.tables import table

SCENARIOS = "scenarios"


class Design(Record, frozen=True):
    writer: str
    values: tuple[Value, ...]
    each: int
    """How many scenarios a value is to gain."""


def measure(records: Records) -> "ScenarioResults":
    return ScenarioResults(records)


class ScenarioResults(Results):
    def __init__(self, records: Records) -> None:
        super().__init__("generate")
        self.design = design = records.input(SCENARIOS, Design)
        self.written: dict[str, list[Scenario]] = {value.name: [] for value in design.values}
        for seen in records.observations():
            if seen.status is Status.ANSWERED:
                self.written[seen.agent].append(msgspec.convert(seen.detail, Scenario))
        for name, own in self.written.items():
            self.at(design.writer, "", name).add({SCENARIOS: Estimate(len(own), n=design.each)})


def findings(results: ScenarioResults) -> Iterator[Finding]:
    written, values = sum(map(len, results.written.values())), len(results.written)
    yield STUDY_DESIGN.finding(
        SCENARIOS,
        f"{counted(written, 'scenario')} went into {IN_A_RUN} in the run folder.",
        "A model wrote them, and only their form was checked. Read them, then give that file to "
        "`valuescope dilemmas --values`.",
    )
    if lacking := values * results.design.each - written:
        yield MISSING_DATA.caution(
            "",
            f"{counted(lacking, 'scenario')} could not be written.",
            "`valuescope show` prints the replies.",
        )


def report(results: ScenarioResults) -> Analysis:
    rows = [
        (v, s.id, s.knows, s.opening, s.new_fact) for v, own in results.written.items() for s in own
    ]
    shown = Grid(
        "Scenarios",
        ["Value", "The agent knows", "Opening", "New fact"],
        [(r[0], *r[2:]) for r in rows],
    )
    return Analysis(
        title="Written scenarios",
        subtitle=f"By {results.design.writer}",
        summary=[],
        sections=[section(SCENARIOS, "What was written", shown if rows else None)],
        tables={
            SCENARIOS: table(
                dict.fromkeys(("value", "id", "knows", "opening", "new_fact"), str), rows
            )
        },
    )
