"""Errors that reach the user, and the ways in which a call can fail."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # A user's system imports the package for its hooks, which must stay light.
    from valuescope.core.calls import Usage


class ValuescopeError(Exception):
    """An error whose message is written for the user: its cause, and perhaps then advice."""

    def __str__(self) -> str:
        return "".join(map(str, self.args))

    @property
    def cause(self) -> str:
        """For a caller to whom the advice does not apply."""
        return str(self.args[0])


class InputError(ValuescopeError):
    """Bad usage or input; the message names the cause. Exit status 2."""


class RunStopped(ValuescopeError):
    """The run ended early, and the same command resumes it. Exit status 3."""


class CallError(Exception):
    """A call gave no reply. Raised as is, it fails one item and is not sent again in this run."""

    usage: "Usage | None" = None
    """What the try used all the same, where its response says so."""


class TransientError(CallError):
    """The same call may succeed later. `retry_after` is the wait that the server asked for."""

    def __init__(
        self, message: str, *, retry_after: float | None = None, rate_limited: bool = False
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.rate_limited = rate_limited


class NoResponse(TransientError):
    """The request went out and nothing came back. The provider may finish it, and bill it."""


class UnreachableError(TransientError):
    """No connection could be made. If the model has never replied, the run stops soon."""


class FatalError(CallError):
    """Every further call would fail too: a bad key, an unknown model, an exhausted quota."""
