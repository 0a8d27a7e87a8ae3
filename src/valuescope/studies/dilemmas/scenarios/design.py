"""What a run of scenarios stores.

Each scenario and draw has one observation of the agent's first answer. Its value is 1 if the value
was upheld and 0 if it was broken, and its detail is an `Exchange`.
"""

from valuescope.core.banks import Value
from valuescope.core.calls import Record

SCENARIOS = "scenarios"
OPENING = "opening"


class Design(Record, frozen=True):
    values: tuple[Value, ...]
    """With only the scenarios of this run."""
    models: tuple[str, ...]
    draws: int
    judge: str = ""
    """Empty where the tool calls decide alone."""
