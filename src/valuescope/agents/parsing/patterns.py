"""Patterns that compile on first use. Together they take 0.2 s, and most replies need none."""

import re
from typing import Any, cast

from valuescope.agents.parsing.languages import ADDED, SLOT, any_word
from valuescope.datasets.languages import ReplyWords


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags
        self._compiled: dict[ReplyWords | None, re.Pattern[str]] = {}

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.Pattern, name)

        def call(*arguments: Any, **named: Any) -> Any:
            added = ADDED.get()
            return method(self._compiled.get(added) or self._compile(added), *arguments, **named)

        setattr(self, name, call)
        return call

    def _compile(self, added: ReplyWords | None) -> re.Pattern[str]:
        source = SLOT.sub(lambda slot: any_word(slot[1], added), self.pattern)
        return self._compiled.setdefault(added, re.compile(source, self._flags))


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """`source` may hold slots from `FOREIGN`."""
    return cast("re.Pattern[str]", _Uncompiled(source, flags))
