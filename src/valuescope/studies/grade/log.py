"""A log, read once and set aside on disk, so that its size does not decide a run's memory."""

import difflib
import hashlib
import tempfile
import weakref
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from valuescope.core.conversations import Conversation
from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.engine.database import storage_errors
from valuescope.readers.conversations.files import read_conversations
from valuescope.readers.notices import all_quoted, notify, quoted

ITSELF = "conversation"
"""As a cluster: each conversation stands alone."""
MOST_GROUPS = 100

_USUAL_CLUSTERS = ("task_id", "sample_id", "user_id", "user.id", "customer_id")
_MOST_NAMED = 20
_MOST_FIELDS = 1000

_decode = msgspec.msgpack.Decoder(Conversation).decode


class Log:
    def __init__(self, source: str, wanted: Sequence[str]) -> None:
        self.faults: list[str] = []
        """The first few."""
        self.skipped = 0
        self._source, self._ends = source, [0]
        self._names: dict[str, None] = {}
        self._values: dict[str, Counter[str]] = {}
        """Of the fields that may be wanted."""
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the log)
        weakref.finalize(self, self._file.close)
        content, endings = hashlib.sha256(), [*wanted, *_USUAL_CLUSTERS]
        for conversation in read_conversations(source, self._skip):
            for name, value in conversation.fields.items():
                if name not in self._names and len(self._names) < _MOST_FIELDS:
                    self._names[name] = None
                    if any(_is_called(name, ending) for ending in endings):
                        self._values[name] = Counter()
                if name in self._values:
                    self._values[name][value] += 1
            packed = msgspec.msgpack.encode(conversation)
            content.update(packed)
            with storage_errors(Path(tempfile.gettempdir())):
                self._ends.append(self._ends[-1] + self._file.write(packed))
        self.digest = content.hexdigest()
        if more := self.skipped - len(self.faults):
            self.faults.append(f"{counted(more, 'further record')} could not be read.")
            notify(self.faults[-1])

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, place: int) -> Conversation:
        self._file.seek(self._ends[place])
        return _decode(self._file.read(self._ends[place + 1] - self._ends[place]))

    def cluster_field(self, given: str | None) -> str:
        """Empty if each conversation stands alone."""
        if given is not None:
            return "" if given == ITSELF and given not in self._names else self._field(given)
        usual = (n for ending in _USUAL_CLUSTERS for n in self._values if _is_called(n, ending))
        return next((n for n in usual if 1 < len(self._values[n]) < self._values[n].total()), "")

    def group_field(self, given: str) -> str:
        name = self._field(given)
        if (groups := len(self._values[name])) > MOST_GROUPS:
            raise InputError(
                f"--by {given} would give {groups:,} groups, and the limit is {MOST_GROUPS}. For "
                "a field that names a task or a user, use --cluster."
            )
        return name

    def _field(self, given: str) -> str:
        """`plan` also finds `metadata.plan`."""
        found = [given] if given in self._values else []
        found = found or [name for name in self._values if _is_called(name, given)]
        if len(found) > 1:
            raise InputError(f"{quoted(given)} could be {all_quoted(found)}. Give it in full.")
        if not found:
            names = difflib.get_close_matches(given, self._names) or list(self._names)
            raise InputError(
                f"No conversation in {self._source} has the field {quoted(given)}. They have "
                f"{all_quoted(names, 20) or 'none'}."
            )
        return found[0]

    def _skip(self, fault: str) -> None:
        self.skipped += 1
        if self.skipped <= _MOST_NAMED:
            self.faults.append(fault)
            notify(fault)


def _is_called(name: str, ending: str) -> bool:
    return f".{name}".casefold().endswith(f".{ending}".casefold())
