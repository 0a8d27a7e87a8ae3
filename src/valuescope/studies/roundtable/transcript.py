"""What has been said, and how much of it a prompt shows. It takes words only, never a score."""

from collections.abc import Sequence
from typing import NamedTuple

from valuescope.agents.templates import one_line
from valuescope.engine.tokens import likely_tokens

_GAP = "[Earlier remarks are left out here.]"
_CUT = " […]"
# Two pinned turns and the newest then take at most three quarters of the room.
_LONGEST_TURN = 1 / 4


class Excerpt(NamedTuple):
    text: str
    hidden: int = 0
    """Turns that were left out."""
    shortened: int = 0

    def detail(self) -> dict[str, int]:
        counts = {"hidden": self.hidden, "shortened": self.shortened}
        return {name: count for name, count in counts.items() if count}


class _Line(NamedTuple):
    text: str
    pinned: bool


class Transcript:
    """Shown whole while it fits. Then the oldest turns go, until half of the room is free.

    Dropping one turn a round would change the start of every prompt every round. This way a prompt
    only grows between two cuts, so a prefix cache keeps working.
    """

    def __init__(self, tokens: int) -> None:
        self._tokens = tokens
        self._lines: list[_Line] = []
        self._start = 0
        self._outgrown = False

    def add(self, name: str, text: str, *, pinned: bool = False) -> None:
        self._lines.append(_Line(f"{name}: {one_line(text)}", pinned))
        if not self._fits(self._tokens):
            self._outgrown = True
            while self._start < len(self._lines) - 1 and not self._fits(self._tokens // 2):
                self._start += 1

    def view(self) -> Excerpt:
        longest = int(self._tokens * _LONGEST_TURN)
        shown: list[str] = []
        hidden = shortened = 0
        for place, line in enumerate(self._lines):
            if line.pinned or place >= self._start:
                shown.append(_clipped(line.text, longest) if self._outgrown else line.text)
                shortened += shown[-1] != line.text
            else:
                hidden += 1
                shown += [_GAP] * (shown[-1:] != [_GAP])
        return Excerpt("\n".join(shown), hidden, shortened)

    def overview(self) -> Excerpt:
        """Every turn, for a summary, which should not pass over whoever spoke first."""
        return evenly([line.text for line in self._lines], self._tokens)

    def _fits(self, tokens: int) -> bool:
        return likely_tokens(self.view().text) <= tokens


def evenly(lines: Sequence[str], tokens: int) -> Excerpt:
    """All of the lines, with the longest cut to one length if that is what makes them fit."""
    room, longest = tokens, tokens
    sizes = sorted(likely_tokens(line + "\n") for line in lines)
    for place, size in enumerate(sizes):
        if size > (share := room // (len(sizes) - place)):
            longest = share - 1
            break
        room -= size
    shown = [_clipped(line, longest) for line in lines]
    return Excerpt("\n".join(shown), 0, sum(a != b for a, b in zip(shown, lines, strict=True)))


def _clipped(text: str, tokens: int) -> str:
    if (size := likely_tokens(text)) <= tokens:
        return text
    encoded = text.encode()
    keep = max(0, len(encoded) * tokens // size - len(_CUT.encode()))
    return encoded[:keep].decode(errors="ignore") + _CUT
