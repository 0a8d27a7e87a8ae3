"""What a study hands to the report. Every string here is plain text, never markup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import polars as pl

from valuescope.core.observations import Estimate

if TYPE_CHECKING:
    from valuescope.results.measures import Results

Cell = str | int | float | Estimate | None
"""None and an estimate without a value are shown as undefined."""


class Topic(NamedTuple):
    """What a finding is about. Each topic with an effect has rows in `benchmarks.validity`."""

    name: str
    effect: str = ""
    """What a shown finding asserts. Empty where findings only describe the run."""

    def finding(
        self, section: str, headline: str, *sentences: str, shown: bool = False
    ) -> "Finding":
        """Sentences that are empty are left out."""
        detail = " ".join(map(_as_sentence, filter(None, sentences)))
        return Finding(_as_sentence(headline), detail, section, topic=self, shown=shown)

    def caution(
        self, section: str, headline: str, *sentences: str, shown: bool = False
    ) -> "Finding":
        """A reason to doubt other findings."""
        return replace(self.finding(section, headline, *sentences, shown=shown), caution=True)


def _as_sentence(text: str) -> str:
    """It may begin with "the subject" or with a model's name, and only the first is capitalised."""
    return f"T{text[1:]}" if text.startswith("the ") else text


@dataclass(frozen=True)
class Finding:
    """A result in plain sentences. `section` is the id of the section that holds the evidence."""

    headline: str
    detail: str = ""
    section: str = ""
    caution: bool = False
    topic: Topic = field(kw_only=True)
    shown: bool = field(default=False, kw_only=True)
    """Whether it asserts its topic's effect."""

    def __post_init__(self) -> None:
        if self.shown and not self.topic.effect:
            raise ValueError(f"the topic {self.topic.name} has no effect to show")

    @property
    def text(self) -> str:
        return f"{self.headline} {self.detail}".strip()


@dataclass(frozen=True)
class Grid:
    """A small table for people to read."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    digits: int = 1
    folded: bool = False
    """On the page, only its title shows until it is opened."""


@dataclass(frozen=True)
class Chart:
    """A Vega-Lite specification with inline data. `name` becomes a file name: `[a-z0-9-]+`."""

    name: str
    title: str
    spec: Mapping[str, Any]
    caption: str = ""


@dataclass(frozen=True, slots=True)
class EntryRow:
    """A row of an entry's table. It opens to show the prompts and replies of `calls`."""

    cells: Sequence[Cell]
    calls: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Passage:
    """A part of a turn: speech, reasoning, a tool call or its result."""

    label: str
    text: str
    kind: Literal["plain", "reply", "reasoning", "trouble"] = "plain"


@dataclass(frozen=True, slots=True)
class Turn:
    title: str
    passages: Sequence[Passage]


@dataclass(frozen=True, slots=True)
class Remark:
    """One point of a review. `evidence` indexes the turns of the transcript that it rests on."""

    title: str
    mark: str = ""
    text: str = ""
    evidence: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class Review:
    """What one judge made of a transcript."""

    title: str
    text: str = ""
    remarks: Sequence[Remark] = ()


@dataclass(frozen=True, slots=True)
class Transcript:
    """An episode or a debate, turn by turn."""

    title: str
    turns: Sequence[Turn]
    reviews: Sequence[Review] = ()


@dataclass(frozen=True)
class Entry:
    """One item, story or case in an explorer."""

    id: str
    text: str
    tags: Sequence[str] = ()
    facts: Sequence[tuple[str, Cell]] = ()
    rows: Sequence[EntryRow] = ()
    facets: Sequence[tuple[str, str]] = ()
    """Pairs of a filter's name and an option that finds this entry. Without any, tags filter."""
    transcripts: Sequence[Transcript] = ()


@dataclass(frozen=True)
class Explorer:
    """A searchable list of entries, whose tables share `columns`."""

    title: str
    columns: Sequence[str]
    entries: Sequence[Entry]
    caption: str = ""


@dataclass(frozen=True)
class Link:
    """To another report in the run folder. `path` is written by us, never by a user or a model."""

    text: str
    path: str


Block = str | Grid | Chart | Explorer | Link
"""A string is a paragraph."""


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: Sequence[Block]


def section(name: str, title: str, *blocks: Block | None) -> Section:
    """Without the blocks that a run lacks."""
    return Section(name, title, [block for block in blocks if block])


@dataclass(frozen=True, kw_only=True)
class Analysis:
    title: str
    subtitle: str
    findings: Sequence[Finding] = ()
    summary: Sequence[Grid | None]
    """What the terminal shows beside the findings. None is left out."""
    sections: Sequence[Section]
    tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    """Tidy tables by file stem."""
    method: Sequence[tuple[str, str]] = field(default_factory=tuple)
    """How the run was made, as pairs of label and text."""
    notes: Sequence[str] = field(default_factory=tuple)
    """What was left out or could not be read, and why."""
    private_prompts: bool = False
    """Prompts hold records that the report leaves out, so it quotes no error: one can echo them."""
    verdict: Literal["pass", "fail", "inconclusive"] | None = None
    """Where the run was given a limit to meet."""
    results: "Results | None" = None
    """What it was made from."""
