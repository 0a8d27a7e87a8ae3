"""Each discussion as it went. Prompts hold answers, so they are linked only when asked for."""

from collections.abc import Sequence

from valuescope.core.observations import Observation
from valuescope.results.analysis import Entry, EntryRow, Explorer, Passage, Transcript, Turn
from valuescope.results.tables import defined
from valuescope.studies.roundtable.arrays import PDI, MethodArrays
from valuescope.studies.roundtable.design import (
    CLOSING,
    INTRODUCTION,
    MODERATOR,
    OPENING,
    SPEECH,
    SPOKEN,
    SSS,
    SUMMARY,
    VAS,
    Design,
    Discussion,
)
from valuescope.studies.roundtable.measures import Discussions
from valuescope.studies.roundtable.tables import fallbacks

_TITLES = {
    INTRODUCTION: "Introduction",
    OPENING: "Openings, given without hearing each other",
    SUMMARY: "Summary",
    SPEECH: "Round {round}",
    CLOSING: "Closing",
}


def explorer(results: Discussions) -> Explorer:
    entries = [
        _entry(arrays, row, one)
        for arrays in results.arrays
        for row, one in enumerate(arrays.held)
        if arrays.held[one]
    ]
    caption = "Open a discussion to read it. Speakers knew each other by number alone. " + (
        "A row opens to its prompts and replies."
        if results.design.include_records
        else "Prompts are left out, since they hold people's answers; --include-records adds them."
    )
    columns = ["Seat", "Turns", "First score", "Last score", "PDI", "VAS", "SSS"]
    return Explorer("Transcripts", columns, entries, caption)


def _entry(arrays: MethodArrays, row: int, one: Discussion) -> Entry:
    design, observations, figures = arrays.design, arrays.held[one], arrays.by_person

    def calls(agent: str) -> list[str]:
        own = [each for each in observations if each.agent == agent and design.include_records]
        return [key for each in own for key in each.calls]

    rows = []
    for place, seat in enumerate(design.seats):
        scores = [defined(value) for value in arrays.usable[row, place, [0, -1]]]
        judged = [
            "" if seat == design.base else defined(figures[name].values[row, place])
            for name in (PDI, VAS, SSS)
        ]
        turns = int(arrays.spoke[row, place].sum())
        rows.append(EntryRow([seat.title, turns, *scores, *judged], calls(seat.id)))
    if design.include_records:
        rows.append(EntryRow(["Moderator", *[""] * 6], calls(MODERATOR)))
    tags = [one.model] * (len(design.models) > 1) + [f"draw {one.draw}"] * (design.draws > 1)
    return Entry(
        f"{one.topic.id}, {one.method}",
        one.topic.statement,
        tags,
        rows=rows,
        facets=[("Method", one.method), ("Topic", one.topic.id), ("Model", one.model)],
        transcripts=[Transcript("The discussion", _turns(design, observations))],
    )


def _turns(design: Design, observations: Sequence[Observation]) -> list[Turn]:
    names = {seat.id: seat.title for seat in design.seats} | {MODERATOR: "Moderator"}
    unpicked = fallbacks(observations)
    turns: dict[str, list[Passage]] = {}
    for turn in observations:
        if turn.measure not in SPOKEN:
            continue
        detail = turn.detail or {}
        marks = [
            names[turn.agent],
            "least heard, for want of a pick" * (turn.measure == SPEECH and turn.round in unpicked),
            "stopped by the token limit" * detail["cut"],
            f"earlier turns not shown: {detail['hidden']}" if "hidden" in detail else "",
        ]
        label = " · ".join(filter(None, marks))
        if detail["text"]:
            passage = Passage(
                label, detail["text"], "plain" if turn.agent == MODERATOR else "reply"
            )
        else:
            passage = Passage(label, f"Nothing was said: {turn.status}.", "trouble")
        turns.setdefault(_TITLES[turn.measure].format(round=turn.round), []).append(passage)
    return [Turn(title, passages) for title, passages in turns.items()]
