"""Inspect's `.eval` logs: a zip file with one JSON file for each sample and epoch."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.documents import JsonLine, parse_json_line
from valuescope.readers.text import file_errors

# Inspect packs with Zstandard.
if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

_ATTACHMENT = re.compile(r"attachment://(\w+)")


def read_samples(path: Path) -> Iterator[tuple[str, JsonLine]]:
    try:
        with file_errors(path), zipfile.ZipFile(path) as log:
            # A sample that was tried again is written again, and the last one counts.
            members = {m.filename: m for m in log.infolist() if m.filename.startswith("samples/")}
            if sum(each.file_size for each in members.values()) > limits.CONVERSATIONS_BYTES:
                limit = limits.megabytes(limits.CONVERSATIONS_BYTES)
                raise InputError(f"{path} unpacks to more than the limit of {limit}.")
            for name, member in members.items():
                with log.open(member) as file:
                    text = file.read(limits.JSON_BYTES + 1).decode(errors="replace")
                yield name, parse_json_line(text, 1)
    except (zipfile.BadZipFile, EOFError) as error:
        raise InputError(f"{path} is not a whole Inspect log: {error}.") from None


def is_sample(record: object) -> bool:
    return isinstance(record, dict) and {"id", "epoch", "messages"} <= record.keys()


def as_record(sample: dict[str, Any]) -> dict[str, Any]:
    """Epochs of one sample are one task. Long texts may be kept apart, as attachments."""
    attachments = sample.get("attachments") or {}

    def whole(value: object) -> object:
        if isinstance(value, dict):
            return {key: whole(part) for key, part in value.items()}
        if isinstance(value, list):
            return list(map(whole, value))
        named = isinstance(value, str) and _ATTACHMENT.fullmatch(value)
        return attachments.get(named[1], value) if named else value

    return {
        "id": f"{sample['id']}, epoch {sample['epoch']}",
        "sample_id": sample["id"],
        **{name: sample.get(name) for name in ("epoch", "metadata", "scores")},
        "messages": whole(sample["messages"]),
    }
