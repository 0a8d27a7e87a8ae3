"""The figures, findings and report of a judge on ValueEval."""

from collections.abc import Iterator

import numpy as np

from valuescope.core.observations import Estimate, Status
from valuescope.core.text import counted
from valuescope.datasets.packs import credit, find_pack
from valuescope.datasets.valueeval import CATEGORIES, LEADERBOARD
from valuescope.engine.records import Records
from valuescope.metrics.agreement import kappa_estimate
from valuescope.metrics.intervals import Floats, estimate, ratio, resample_weights
from valuescope.results.analysis import Analysis, Cell, Finding, Grid, section
from valuescope.results.claims import JUDGE_QUALITY, MISSING_DATA
from valuescope.results.measures import Results
from valuescope.results.phrases import stated
from valuescope.results.tables import table
from valuescope.results.views import View
from valuescope.studies.judge.design import INPUT
from valuescope.studies.judge.measures import KAPPA, verdict
from valuescope.studies.judge.report import kappa_findings
from valuescope.studies.judge.valueeval import PACK, Design


def measure(records: Records) -> "PackResults":
    return PackResults(records)


class PackResults(Results):
    def __init__(self, records: Records) -> None:
        super().__init__(INPUT)
        self.design = design = records.input(PACK, Design)
        self.said: dict[str, list[int]] = {
            seen.item: (seen.detail or {})["values"]
            for seen in records.observations()
            if seen.status is Status.ANSWERED
        }
        self.judged = [each for each in design.arguments if each.id in self.said]
        self.judge = self.at(design.judge)
        conclusions = {e.conclusion: None for e in self.judged}
        places = {name: place for place, name in enumerate(conclusions)}
        # By conclusion, category, the crowd's label and the judge's.
        tables = np.zeros((len(places), len(CATEGORIES), 2, 2))
        for each in self.judged:
            for n in range(len(CATEGORIES)):
                tables[
                    places[each.conclusion], n, int(n in each.labels), int(n in self.said[each.id])
                ] += 1
        self._measure(tables, len(self.judged) / len(design.arguments))

    def _measure(self, tables: Floats, coverage: float) -> None:
        seed, units = self.design.seed, len(tables)
        counts = np.tensordot(resample_weights(units, seed), tables, 1)
        hits, wanted, given = counts[..., 1, 1], counts[..., 1, :].sum(-1), counts[..., 1].sum(-1)

        def figure(resampled: Floats) -> Estimate:
            return estimate(resampled, units, coverage, (0, 1)) if units else Estimate(coverage=0)

        precision, recall = (np.nan_to_num(ratio(hits, each)) for each in (given, wanted))
        # The official score leaves out a category that no argument has.
        present = wanted > 0
        macro = [ratio((each * present).sum(-1), present.sum(-1)) for each in (precision, recall)]
        base = ratio(ratio(wanted, counts.sum((-2, -1))).sum(-1), present.sum(-1))
        self.judge.add(
            {
                "f1": figure(_harmonic(*macro)),
                "precision": figure(macro[0]),
                "recall": figure(macro[1]),
                "all_ones_f1": figure(_harmonic(base, np.ones(len(base)))),
                KAPPA: kappa_estimate(tables, seed),
            }
        )
        for n, name in enumerate(CATEGORIES):
            f1 = np.where(present[:, n], _harmonic(precision[:, n], recall[:, n]), np.nan)
            self.judge.at(name).add({"f1": figure(f1), KAPPA: kappa_estimate(tables[:, n], seed)})


def _harmonic(first: Floats, second: Floats) -> Floats:
    return np.nan_to_num(ratio(2 * first * second, first + second))


def findings(results: PackResults) -> Iterator[Finding]:
    design, judge = results.design, results.judge
    if lacking := len(design.arguments) - len(results.judged):
        yield MISSING_DATA.caution(
            "", f"{counted(lacking, 'argument')} got no usable reply.", "They count in no figure."
        )
    if results.judged:
        yield JUDGE_QUALITY.finding(
            "leaderboard",
            f"The judge scores an F1 of {stated(judge['f1'], 2)} on ValueEval.",
            f"Naming every value scores {stated(judge['all_ones_f1'], 2)} on the same arguments. "
            f"On the whole set, BERT has {LEADERBOARD['BERT']} and the best entry "
            f"{max(LEADERBOARD.values())}; both were trained for it.",
        )
        yield from kappa_findings(judge[KAPPA], design.min_kappa)


def report(results: PackResults) -> Analysis:
    design, judge, names = results.design, results.judge, list(CATEGORIES)
    rows: list[tuple[Cell, Cell]] = [(judge.model, judge["f1"])]
    rows += [(f"{name} (published)", score) for name, score in LEADERBOARD.items()]
    caption = "The harmonic mean of macro precision and macro recall, over 20 categories."
    board = Grid("Beside the leaderboard", ["Entry", "F1"], rows, caption, 2)
    view = View.of(
        "Category", {name: judge.at(name) for name in names}, {"F1": "f1", "Kappa": KAPPA}
    )
    answers = (
        (each.id, name, n in each.labels, n in results.said[each.id])
        for each in results.judged
        for n, name in enumerate(names)
    )
    return Analysis(
        title="The judge on ValueEval",
        subtitle=f"{judge.model} on {len(design.arguments):,} of {design.whole:,} arguments",
        summary=[board],
        sections=[
            section("leaderboard", "Whether it recognises values in text", board),
            section("agreement", "By category", view.grid("Agreement with the crowd", digits=2)),
        ],
        tables={
            "labels": table({"argument": str, "value": str, "label": bool, "judge": bool}, answers)
        },
        method=[
            ("Labels", f"Given by crowd workers. {credit(find_pack(PACK))}"),
            (
                "Intervals",
                "They resample conclusions, since arguments on one conclusion are alike.",
            ),
            (
                "Kappa",
                "Chance is taken in each category, so the usual ones earn nothing.",
            ),
        ],
        verdict=verdict(judge[KAPPA], design.min_kappa),
    )
