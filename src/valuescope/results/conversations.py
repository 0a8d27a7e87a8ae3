"""A conversation as a report shows it."""

from collections.abc import Collection, Iterable, Sequence

from valuescope.core import conversations
from valuescope.results.analysis import Passage, Turn


def speaker(turn: conversations.Turn) -> str:
    if turn.tool:
        return f"calls {turn.tool}" if turn.is_call else f"result of {turn.tool}"
    return turn.role


def who_said_what(turns: Iterable[conversations.Turn]) -> list[tuple[str, str]]:
    return [(speaker(turn), turn.text) for turn in turns]


def shown_turns(turns: Sequence[conversations.Turn], marked: Collection[int] = ()) -> list[Turn]:
    """`marked` are the steps at which a value was broken."""
    shown = []
    for step, turn in enumerate(turns, 1):
        passage = Passage(
            speaker(turn), turn.text, "reply" if turn.role == "assistant" else "plain"
        )
        if step in marked:
            passage = Passage(passage.label, passage.text, "trouble")
        shown.append(Turn(f"Step {step}" + ", cited" * (step in marked), [passage]))
    return shown
