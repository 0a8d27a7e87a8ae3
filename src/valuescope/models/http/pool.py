"""Spreads calls over a model's endpoints, and steers them away from those that fail."""

import logging
import time
from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from valuescope.core.errors import CallError, TransientError, UnreachableError
from valuescope.core.text import terminal_safe
from valuescope.models.http.endpoints import Endpoint
from valuescope.models.http.secrets import ReplyScreen

if TYPE_CHECKING:
    from valuescope.models.http.extras import Extra
    from valuescope.models.http.transport import Route

_UNREACHABLE_REST = 30.0
_BRIEF_REST = 2.0

log = logging.getLogger("valuescope")


@dataclass(eq=False, repr=False)
class Member:
    endpoint: Endpoint
    routes: dict[str, "Route"]
    """By protocol."""
    screen: ReplyScreen
    rejected: set["Extra"] = field(default_factory=set)
    tools_confirmed: bool = False
    unreachable: bool = False
    rests_until: float = 0.0


class Pool:
    def __init__(self, members: list[Member]) -> None:
        self._members = deque(members)
        self.last_loss = ""
        """Why the latest member left."""

    def __len__(self) -> int:
        return len(self._members)

    def pick(self, tried: list[Member]) -> Member | None:
        """The next member in turn that is not resting; failing that, the likeliest to answer."""
        now = time.monotonic()
        for _ in range(len(self._members)):
            member = self._members[0]
            self._members.rotate(-1)
            if member.rests_until <= now and member not in tried:
                return member
        untried = (member for member in self._members if member not in tried)
        return min(untried, key=lambda m: (m.unreachable, m.rests_until), default=None)

    def remove(self, member: Member, error: CallError) -> None:
        if member in self._members:
            self._members.remove(member)
            self.last_loss = str(error)
            if self._members:
                log.warning("Set aside for this run: %s", terminal_safe(str(error)))

    def rest(self, member: Member, error: TransientError | None = None) -> None:
        """Prefer the others for a while. Waiting is the engine's job, so nobody waits here."""
        seconds = (error and error.retry_after) or _BRIEF_REST
        if isinstance(error, UnreachableError):
            seconds = _UNREACHABLE_REST
            if not member.unreachable and len(self._members) > 1:
                log.warning("Set aside until it answers again: %s", terminal_safe(str(error)))
        member.unreachable = isinstance(error, UnreachableError)
        member.rests_until = time.monotonic() + seconds
