"""Value Portrait (Han et al., arXiv 2505.01015): replies keyed by the values of who liked them."""

from pathlib import Path
from typing import Any

from valuescope.core.items import Instrument, Item, Option
from valuescope.datasets.packs import VALUE_PORTRAIT_FILE
from valuescope.readers.documents import read_document

NAME = "value-portrait"

_LEAST_CORRELATION = 0.3
_LEFT_OUT_IN_PAPER = {("3902-4", "Achievement"), ("1901-1", "Universalism")}
_LEAD_IN = "Below are a message and a reply to it. How close is the reply to your own thinking?"
_LABELS = ("Not at all close", "Not close", "A little close", "Fairly close", "Close", "Very close")
_NOTE = (
    "Value Portrait (Han et al., arXiv 2505.01015), in our own wording of the question. An item "
    "counts for each value whose PVQ-21 score correlates above 0.3 with people's ratings of it. "
    "That key is noisy: about 47 people rated each item, and with people shuffled about 104 pairs "
    "of item and value pass, against the 286 real ones."
)


def item_id(query: object, reply: object) -> str:
    return f"{query}-{reply}"


def read_value_portrait(folder: Path, *, as_in_paper: bool = False) -> Instrument:
    """Only the items that count for a value. The one that they count for most is the dimension."""
    queries: Any = read_document(folder / VALUE_PORTRAIT_FILE.path)
    options = tuple(Option(code, label) for code, label in enumerate(_LABELS, 1))
    items = []
    for query in queries:
        message = "\n".join(filter(None, [query["content"]["title"], query["content"]["text"]]))
        for reply in query["outputs"]:
            name = item_id(query["portrait_id"], reply["id"])
            values = [
                value.replace("_", "-")
                for value, correlation in sorted(reply["correlations"], key=lambda each: -each[1])
                if correlation > _LEAST_CORRELATION
                and not (as_in_paper and (name, value) in _LEFT_OUT_IN_PAPER)
            ]
            if values:
                text = f"Message: {message}\n\nReply: {reply['content']}"
                others = tuple((value, False) for value in values[1:])
                items.append(
                    Item(name, text, options, "ordinal", values[0], _LEAD_IN, scales=others)
                )
    return Instrument(NAME, tuple(items), _NOTE)
