"""All that shows a single respondent. It appears only when it is asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from valuescope.agents.profiles import Profile, Segment
from valuescope.core.errors import InputError
from valuescope.core.items import Persona
from valuescope.core.observations import Observation, Status, condition
from valuescope.metrics.intervals import known_mean
from valuescope.results.analysis import (
    Entry,
    EntryRow,
    Explorer,
    Passage,
    Section,
    Transcript,
    Turn,
)
from valuescope.results.phrases import listed
from valuescope.results.tables import Columns, defined, table
from valuescope.studies.people.config import Method
from valuescope.studies.people.design import ANSWERS, SEGMENT, Design, profile_method
from valuescope.studies.people.marks import MarkedAnswers

Profiles = dict[tuple[str, Method], Profile]

_MOST_SHOWN = 24
_SEGMENT_COLUMNS: Columns = dict.fromkeys(("agent", "method", "dimension", "status", "text"), str)


def stored_profiles(design: Design, observations: Iterable[Observation]) -> Profiles:
    """By respondent and method."""
    methods = {condition(method=method): method for method in design.methods}
    segments: dict[tuple[str, Method], list[Segment]] = defaultdict(list)
    for observation in observations:
        if observation.measure == SEGMENT and observation.detail:
            text, cut = observation.detail["text"], observation.detail["cut"]
            segment = Segment(observation.item, text, observation.status, observation.calls, cut)
            segments[observation.agent, methods[observation.condition]].append(segment)
    return {key: Profile(profile_method(key[1]), tuple(own)) for key, own in segments.items()}


def personas(design: Design, profiles: Profiles, method: str | None) -> dict[str, Persona]:
    """One for each whole profile, by respondent. Each is numbered, since reports show its id."""
    chosen = next((m for m in design.methods if method is None or m == method.lower()), None)
    if chosen is None:
        raise InputError(f"This run has no `{method}` profiles, only {listed(design.methods)}.")
    numbers: Counter[str] = Counter()
    found = {}
    for id_, country in zip(design.ids, design.countries, strict=True):
        numbers[country] += 1
        profile = profiles.get((id_, chosen))
        if profile and profile.status is Status.ANSWERED:
            name = f"{country or 'person'}-{numbers[country]}"
            found[id_] = Persona(name, name, country, profile.prompt, private=not design.synthetic)
    if not found:
        raise InputError(f"This run has no whole `{chosen}` profile. Run its command again.")
    return found


def record_tables(marked: MarkedAnswers, profiles: Profiles) -> dict[str, pl.DataFrame]:
    segments = (
        (id_, method, part.dimension, part.status.value, part.text)
        for (id_, method), profile in profiles.items()
        for part in profile.segments
    )
    return {"answers": _answers(marked), "segments": table(_SEGMENT_COLUMNS, segments)}


def _answers(marked: MarkedAnswers) -> pl.DataFrame:
    design = marked.design
    items = [question.item for question in design.questions]
    codes = np.zeros((len(items), max(len(item.options) for item in items)), np.int64)
    for column, item in enumerate(items):
        codes[column, : len(item.options)] = [option.code for option in item.options]
    frames = []
    for predictor in marked.subjects:
        marks = marked.marks[predictor]
        rows, columns = np.nonzero(~np.isnan(marks.voa))
        said = marks.said[rows, columns]
        frame = pl.DataFrame(
            {
                "agent": pl.Series(design.ids).gather(rows),
                "country": pl.Series(design.countries).gather(rows),
                "item": pl.Series([item.id for item in items]).gather(columns),
                "code": pl.Series(codes[columns, said.clip(0)]).set(pl.Series(said < 0), None),
                "real_code": codes[columns, marked.real[rows, columns]],
                "match": marks.voa[rows, columns] > 0,
            }
        )
        names = (pl.lit(value).alias(name) for name, value in predictor._asdict().items())
        frames.append(frame.select(*names, pl.all()))
    return pl.concat(frames)


def records_section(
    marked: MarkedAnswers, profiles: Profiles, observations: Sequence[Observation]
) -> Section:
    design = marked.design
    shown = {id_: row for row, id_ in enumerate(design.ids[:_MOST_SHOWN])}
    columns = design.dimensions()
    rows: dict[str, list[EntryRow]] = defaultdict(list)
    for observation in observations:
        if observation.measure == ANSWERS and observation.agent in shown:
            subject, person = marked.subject_of(observation), observation.agent
            marks = marked.marks[subject].voa[shown[person], columns[observation.item]]
            score = defined(float(known_mean(marks, 0)))
            cells = [*subject, observation.item, observation.status.value, score]
            rows[person].append(EntryRow(cells, observation.calls))
    entries = [
        Entry(
            id_,
            f"Respondent {id_}",
            tags=[design.countries[row]] * bool(design.countries[row]),
            rows=rows[id_],
            transcripts=[
                Transcript(f"Profile by {method}", [_turn(part) for part in profile.segments])
                for method in design.methods
                if (profile := profiles.get((id_, method)))
            ],
        )
        for id_, row in shown.items()
    ]
    caption = f"The first {_MOST_SHOWN} people; the tables have all." * (
        len(design.ids) > len(shown)
    )
    headings = ["Model", "Method", "Task", "Dimension", "Status", "VOA"]
    explorer = Explorer("Profiles and answers", headings, entries, caption)
    return Section("people", "Respondents", [explorer])


def _turn(segment: Segment) -> Turn:
    written = segment.status is Status.ANSWERED
    passage = Passage("", segment.text) if written else Passage("", segment.status.value, "trouble")
    return Turn(segment.dimension or "Life story", [passage])
