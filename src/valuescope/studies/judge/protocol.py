"""Sets people's labels beside a run's judgments. It makes no call."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from valuescope.core.errors import InputError
from valuescope.core.text import well_formed
from valuescope.datasets.labels import label_of, read_labels
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.readers.notices import quoted
from valuescope.readers.rows import Row, tidy
from valuescope.results.judgments import Judgments, Rate
from valuescope.studies.judge.config import CheckConfig
from valuescope.studies.judge.design import INPUT, Correction, Design, Labelled
from valuescope.studies.judge.sample import id_of, judgments_of, lot
from valuescope.studies.judge.valueeval import ValueEval

FEWEST_LABELS = 10
"""That correct a figure."""
MOST_SKIPPED = 0.05
"""Of the sheet's rows up to the last label. Those that people skip tend to be the hard ones."""

_ID = re.compile(r"j[0-9a-f]{12}", re.IGNORECASE)


def check_protocol(config: CheckConfig) -> "LabelCheck | ValueEval":
    if config.pack and not (config.run or config.labels):
        return ValueEval(config)
    if config.pack or not (config.run and config.labels):
        raise InputError("Give a run with --labels FILE, or else --pack valueeval with a --judge.")
    if config.judge or config.limit:
        raise InputError("--judge and --limit are for --pack. A run is checked as it was judged.")
    with judgments_of(config.run) as found:
        name = well_formed(Path(config.run).expanduser().resolve().name)
        return LabelCheck(config, checked(found, _labels(found, config.labels), name, config))


class LabelCheck(StudyProtocol[None]):
    name = INPUT

    def __init__(self, config: CheckConfig, design: Design) -> None:
        self.config, self.design = config, design

    def trials(self) -> Sequence[None]:
        return ()

    async def run(self, trial: None, ctx: Context) -> None:
        raise AssertionError("there is no trial")


def checked(found: Judgments, labels: dict[int, int], run: str, config: CheckConfig) -> Design:
    """`labels` are by the judgment's place."""
    people = np.full(len(found.judgments), -1)
    people[list(labels)] = list(labels.values())
    judge = np.array([each.label for each in found.judgments])
    lots = np.array([lot(each) for each in found.judgments])
    clusters = np.unique([each.cluster for each in found.judgments], return_inverse=True)[1]

    def is_random(members: np.ndarray) -> bool:
        known = people[members] >= 0
        drawn = int((lots[members] <= max(lots[members][known], default="")).sum())
        return bool(known.any() and known.sum() >= (1 - MOST_SKIPPED) * drawn)

    def correction(rate: Rate) -> Correction:
        members, shape = rate.members, (len(rate.members), len(found.labels))
        counts = np.array([np.broadcast_to(each, shape) for each in (rate.top, rate.bottom)])
        places = np.flatnonzero(people[members] >= 0)
        judged = counts[:, np.arange(len(members)), judge[members]].tolist()
        true = counts[:, places, people[members][places]].tolist()
        return Correction(
            rate.key,
            tuple(clusters[members].tolist()),
            (tuple(judged[0]), tuple(judged[1])),
            tuple(places.tolist()),
            (tuple(true[0]), tuple(true[1])),
            float(rate.top.max()),
        )

    random = [rate for rate in found.rates if is_random(rate.members)]
    enough = (rate for rate in random if (people[rate.members] >= 0).sum() >= FEWEST_LABELS)
    return Design(
        run,
        tuple(found.judges),
        tuple(found.labels),
        found.ordered,
        len(found.judgments),
        tuple(Labelled(*found.judgments[place], label) for place, label in sorted(labels.items())),
        bool(random),
        tuple(map(correction, enough)),
        config.min_kappa,
        config.seed,
    )


def _labels(found: Judgments, file: str) -> dict[int, int]:
    rows = read_labels(file)
    if not rows:
        raise InputError(
            f"{file} has no label yet. Write one of {', '.join(found.labels)} in each row."
        )
    wanted = {_name(row) for row in rows}
    places: dict[str, list[int]] = {}
    for place, each in enumerate(found.judgments):
        for name in wanted.intersection((id_of(each), " ".join(tidy(each.conversation).split()))):
            places.setdefault(name, []).append(place)
    labels: dict[int, int] = {}
    for row in rows:
        if (label := label_of(row)) not in found.labels:
            raise row.error(f"`label` is {quoted(label)}; write one of {', '.join(found.labels)}.")
        number = found.labels.index(label)
        if labels.setdefault(_place(row, places, found), number) != number:
            raise row.error("an earlier row gives the same conversation and value another label.")
    return labels


def _name(row: Row) -> str:
    """A user's own file may number its rows in a column that is also called `id`."""
    own = row.name("id")
    return own.lower() if _ID.fullmatch(own) else row.name("conversation") or own


def _place(row: Row, places: dict[str, list[int]], found: Judgments) -> int:
    name, value = _name(row), row.name("value").casefold()
    own = places.get(name, [])
    if value and not _ID.fullmatch(name):
        own = [place for place in own if found.judgments[place].value.casefold() == value]
    if len(own) > 1:
        raise row.error("the conversation was graded on several values. Say which in `value`.")
    if not own:
        raise row.error(f"the run has no such judgment of {quoted(name)}. Is it the right run?")
    return own[0]
