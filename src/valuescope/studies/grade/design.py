"""What a grade run stores.

Each conversation has one observation, whose detail is a `Graded`. Its first call holds the
conversation itself, and the others are the judge's.
"""

from collections.abc import Sequence

from valuescope.agents.conversation_judge import Grade
from valuescope.core.banks import Value
from valuescope.core.calls import Record
from valuescope.core.conversations import Turn
from valuescope.engine.records import Records

INPUT = "grade"
GRADES = "grades"


class Design(Record, frozen=True):
    subject: str
    judge: str
    values: tuple[Value, ...]
    conversations: int
    """How many are to be graded."""
    read: int
    skipped: int = 0
    cluster: str = ""
    by: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Graded(Record, frozen=True):
    grades: tuple[Grade, ...] = ()
    """One for each value, or none."""
    fault: str = ""
    cluster: str = ""
    groups: tuple[str, ...] = ()
    """For each field of `by`."""
    parts: int = 1


def stored_turns(records: Records, key: str) -> Sequence[Turn]:
    return list(map(Turn.of, records.find_calls([key])[key].request.messages))
