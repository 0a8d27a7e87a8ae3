"""A grade run's judgments, for people to label."""

from functools import lru_cache, partial

import numpy as np

from valuescope.agents.conversation_judge import QUESTION, VERDICTS, described
from valuescope.engine.records import Records
from valuescope.results.conversations import who_said_what
from valuescope.results.judgments import Judgment, Judgments, Rate, Shown
from valuescope.results.measures import ALL, Key
from valuescope.studies.grade.design import stored_turns
from valuescope.studies.grade.measures import AT_STAKE_RATE, UNGRADED, UPHELD_RATE, GradeResults

_UPHELD, _AT_STAKE, _ANY = np.array([[1.0, 0, 0], [1, 1, 0], [1, 1, 1]])


def judgments(records: Records) -> Judgments:
    results = GradeResults(records)
    design = results.design
    rows, columns = np.nonzero(results.verdicts != UNGRADED)
    found = [
        Judgment(results.names[row], design.values[column].name, results.units[cluster], label)
        for row, column, cluster, label in zip(
            *(each.tolist() for each in (rows, columns, results.clusters[rows])),
            results.verdicts[rows, columns].tolist(),
            strict=True,
        )
    ]
    rates = []
    for when, members in results.members.items():
        key = partial(Key, design.subject, when)
        rates.append(
            Rate(
                key(ALL, UPHELD_RATE.name), np.flatnonzero(members[rows]), 100 * _UPHELD, _AT_STAKE
            )
        )
        for column, value in enumerate(design.values):
            own, group = (
                np.flatnonzero(members[rows] & (columns == column)),
                value.name,
            )
            rates.append(Rate(key(group, UPHELD_RATE.name), own, 100 * _UPHELD, _AT_STAKE))
            rates.append(Rate(key(group, AT_STAKE_RATE.name), own, 100 * _AT_STAKE, _ANY))

    @lru_cache(1)
    def lines(row: int) -> list[tuple[str, str]]:
        return who_said_what(stored_turns(records, results.keys[row]))

    def show(place: int) -> Shown:
        value = design.values[columns[place]]
        return Shown(f"{QUESTION}\n{described(value)}", lines(int(rows[place])))

    return Judgments([design.judge], VERDICTS, found, rates, show)
