"""What a check of a run's judge stores, so that its report needs neither the run nor the labels."""

from valuescope.core.calls import Record

INPUT = "judge"


class Labelled(Record, frozen=True):
    conversation: str
    value: str
    cluster: str
    judge: int
    person: int
    """Both are places in the labels."""


class Correction(Record, frozen=True):
    """One figure of the run, with each of its judgments' top and bottom."""

    key: tuple[str, str, str, str]
    clusters: tuple[int, ...]
    judged: tuple[tuple[float, ...], tuple[float, ...]]
    places: tuple[int, ...]
    """Of the judgments that have a label."""
    true: tuple[tuple[float, ...], tuple[float, ...]]
    top: float
    """Of the figure's scale."""


class Design(Record, frozen=True):
    run: str
    judges: tuple[str, ...]
    labels: tuple[str, ...]
    ordered: bool
    judgments: int
    labelled: tuple[Labelled, ...]
    is_random: bool
    """Whether any figure's labels are the start of the sheet."""
    corrections: tuple[Correction, ...]
    min_kappa: float | None = None
    seed: int = 0
