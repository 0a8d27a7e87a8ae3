"""What the suite holds, and what to do about the rest."""

from collections.abc import Iterator

from valuescope.core.observations import Status
from valuescope.core.text import counted
from valuescope.datasets.suites import IN_A_RUN
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import JUDGE_QUALITY, MISSING_DATA
from valuescope.results.phrases import listed
from valuescope.studies.generate.design import Kind, detail_of
from valuescope.studies.generate.measures import Generated
from valuescope.studies.generate.suite import names_in

GENERATED_SUITE = Topic("generated_suite")

_NEXT = {"environments": "generate cases", "cases": "generate rubrics"}


def findings(results: Generated) -> Iterator[Finding]:
    design, kinds = results.design, results.kinds
    held = {part: len(names_in(results.files, part)) for part in ("environment", "case", "rubric")}
    if held["case"] or (held["environment"] and design.stage == "environments"):
        yield GENERATED_SUITE.finding(
            "outcomes",
            f"The suite holds {listed([counted(n, part) for part, n in held.items() if n])}.",
            f"Next: valuescope {_NEXT.get(design.stage, 'dilemmas')} --suite RUN/{IN_A_RUN}, "
            "where RUN is this run's folder. It is model-written and model-checked, so read a "
            "sample before you rely on it.",
        )
    else:
        stuck = "rubric" if "rubric" in kinds else "case" if held["environment"] else "environment"
        yield GENERATED_SUITE.caution(
            "outcomes",
            f"No {stuck} passed the checks.",
            "Each attempt is listed with its fault.",
            _unanswered(results) or "A stronger --model is the usual remedy.",
        )
    last: Kind = "case" if design.stage == "cases" else "rubric"
    lacking = design.planned - (kinds[last].accepted() if last in kinds else 0)
    if held["case"] and lacking:
        yield MISSING_DATA.caution(
            last if last in kinds else "outcomes",
            f"{lacking:,} of {counted(design.planned, 'planned case')} did not reach the suite.",
            "Priorities will rest on fewer pairs.",
            _unanswered(results)
            or "With a higher --attempts and a new --out, only the further attempts are paid for.",
        )
    if design.judges == (design.writer,):
        yield JUDGE_QUALITY.caution(
            "",
            "The writer checked its own work.",
            "Execution does not depend on it, but reviews and grades do. Name another --judge.",
        )


def _unanswered(results: Generated) -> str:
    """Empty unless things were lost for want of replies, and not by failing their checks."""
    latest = (own[-1] for kind in results.kinds.values() for own in kind.by_item.values())
    lost = [each for each in latest if not each.value]
    if failed := sum(each.status is Status.FAILED for each in lost):
        return f"A call failed in {counted(failed, 'attempt')}. The same command tries them again."
    unchecked = [each for each in lost if each.value is None]
    if 2 * len(unchecked) > len(lost):
        return f"Most got no usable reply. The first: {detail_of(unchecked[0]).note}"
    return ""
