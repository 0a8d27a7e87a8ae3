"""A roundtable's headline figures, by discussion."""

from collections.abc import Iterator

from valuescope.core.observations import condition
from valuescope.engine.records import Records
from valuescope.metrics.figures import Figure, Measured, invalid_rate, invalid_shares
from valuescope.studies.roundtable.design import INPUT, NO_PROFILE, SCORE, SSS, TOP, VAS, Design
from valuescope.studies.roundtable.measures import GRADE_WIDTH
from valuescope.studies.roundtable.scores import ALL, PDI, SHIFT, figures_of
from valuescope.studies.roundtable.sheet import Sheet, sheets_of

_LABELS = {
    PDI: "Distance from the base model (PDI)",
    VAS: "Fit to a person's values (VAS)",
    SSS: "Fit to a person's background (SSS)",
    SHIFT: "Shift from first to last score",
}


def measured(records: Records) -> Measured:
    design = records.input(INPUT, Design)
    sheets = [s for s in sheets_of(design, records.observations()) if s.method != NO_PROFILE]
    terms = {
        "their topics": design.topics,
        "the people at the table": (design.fingerprint, design.people),
    }
    figures = [figure for sheet in sheets for figure in _figures(sheet)]
    return Measured(terms, figures, [*design.judges, design.moderator])


def _figures(sheet: Sheet) -> Iterator[Figure]:
    """People at one table err together, so they are no units of their own."""
    when, figures = condition(method=sheet.method), figures_of(sheet)
    for metric, label in _LABELS.items():
        data = figures[metric].values.T
        yield Figure(sheet.model, when, ALL, metric, label, data, GRADE_WIDTH, (0, TOP))
    statuses = (
        (one, seen.status)
        for one, own in sheet.held.items()
        for seen in own
        if seen.measure == SCORE
    )
    yield invalid_rate(sheet.model, when, ALL, invalid_shares(list(sheet.held), statuses))
