"""Turns the cells of a column into an item's codes, and says what it could not."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from valuescope.core.errors import InputError
from valuescope.core.items import Item
from valuescope.core.respondents import is_open
from valuescope.core.text import counted
from valuescope.readers.notices import all_quoted, notify, quoted
from valuescope.readers.respondents.columns import Column
from valuescope.readers.respondents.matching import Labels, leading_number, means_missing
from valuescope.readers.rows import parse_integer, tidy

_MOST_SHOWN = 5
_TOLERATED_LOSS = 0.02
# In a longer list, such as of ages, most options are chosen by nobody.
_SHORT_LIST = 12
# By convention: refused, don't know, not asked and the like.
_MISSING_CODES = frozenset({66, 77, 88, 97, 98, 99, 666, 777, 888, 997, 998, 999, 7777, 8888, 9999})
_ESS_MISSING_CODES = range(6, 10)


class Coder:
    """Codes the columns of one file, and keeps what the user must be told."""

    def __init__(self, path: Path, *, is_wave7: bool, is_ess: bool) -> None:
        self._path, self._is_wave7, self._is_ess = path, is_wave7, is_ess
        self._unmatched: dict[str, Counter[str]] = {}
        self._near: dict[tuple[str, str], list[str]] = {}
        self._recoded: list[str] = []
        self.losses: dict[str, str] = {}
        """For each item whose remaining answers would mislead, what it lost."""

    def codes(
        self,
        item: Item,
        column: Column,
        own_labels: Mapping[int, str],
        spellings: Sequence[tuple[int, str]] = (),
    ) -> NDArray[np.float32]:
        """`own_labels` are the file's, and `spellings` are further labels of the item's codes."""
        options = {option.code: option.label for option in item.offered}
        labels = Labels([*options.items(), *spellings])
        texts = [tidy(value) for value in column.values]
        recoded = is_recoded(own_labels, labels)
        if recoded:
            self._recoded.append(item.id)
            texts = [_labelled(text, own_labels) for text in texts]
        elif not self._is_wave7:
            self._check_labels(item, own_labels, labels)
        exact = [labels.exact(text) for text in texts]
        worded = {
            code
            for text, code in zip(texts, exact, strict=True)
            if code is not None and parse_integer(text) is None
        }
        on_scale = {option.code for option in item.options}
        found = []
        for text, code, count in zip(texts, exact, column.counts(), strict=True):
            number, label = parse_integer(text), _labelled(text, own_labels)
            if label != text and labels.exact(label) is None and means_missing(label):
                code = None
            # Among words, a number that is a label means that label.
            elif number in options and not recoded and (code is None or not worded):
                code = number
            elif number is not None and not (worded or recoded):
                code = None
            if code is None and not (means_missing(label) or self._is_missing_code(label, item)):
                code = _numbered_end(text, item, labels)
                if code is None:
                    code = labels.near(text, english=self._is_wave7)
                # An option that the column also spells exactly is a different answer.
                if code is not None and code not in worded:
                    self._near.setdefault((text, options[code]), []).append(item.id)
                else:
                    code = None
                    self._unmatched.setdefault(item.id, Counter())[label] += count
            found.append(code if code in on_scale else np.nan)
        codes = np.array(found, np.float32)[column.positions]
        if (lost := self._unmatched.get(item.id)) and _misleads(lost, codes, item):
            self.losses[item.id] = _described(lost)
        return codes

    def _is_missing_code(self, text: str, item: Item) -> bool:
        number, top = parse_integer(text), max(option.code for option in item.options)
        if number is None or number <= top:
            return False
        is_usual = number in _MISSING_CODES and number > 2 * top
        return is_usual or (self._is_ess and number in _ESS_MISSING_CODES)

    def _check_labels(self, item: Item, own_labels: Mapping[int, str], labels: Labels) -> None:
        """A file that words its codes otherwise may also order them otherwise."""
        worded = {o.code: o.label for o in item.options if parse_integer(o.label) is None}
        own = {
            code: label
            for code, label in own_labels.items()
            if code >= 0 and any(map(str.isalpha, label)) and not means_missing(tidy(label))
        }
        sure = {code for code, label in own.items() if labels.exact(tidy(label)) == code}
        hints = {
            code: labels.most_alike(label) - sure
            for code, label in own.items()
            if code in worded and code not in sure
        }
        contradicted = any(alike and code not in alike for code, alike in hints.items())
        confirmed = sure or any(alike == {code} for code, alike in hints.items())
        if hints and (contradicted or not confirmed):
            theirs, ours = (
                ", ".join(f"{code} = {quoted(label)}" for code, label in each.items())
                for each in (own, worded)
            )
            raise InputError(
                f"{self._path}, column {item.id}: its codes may mean other answers than the "
                f"instrument's. The file has {theirs}. The instrument has {ours}. Word the options "
                "as the file does; or give them the file's `codes`, and save the codes as CSV."
            )

    def report(self) -> None:
        path = self._path
        if self._recoded:
            notify(
                f"{path}: the labels of {all_quoted(self._recoded)} stand at other codes than in "
                "the questionnaire. The answers were read by their labels."
            )
        for (text, label), columns in self._near.items():
            notify(f"{path}: {quoted(text)} is read as {quoted(label)} in {all_quoted(columns)}.")
        for column, texts in self._unmatched.items():
            notify(f"{path}, column {column}: left out {_described(texts)}.")

    def left_out(self) -> int:
        return sum(texts.total() for texts in self._unmatched.values())


def _described(lost: Counter[str]) -> str:
    shown = [f"{quoted(text)} × {n:,}" for text, n in lost.most_common(_MOST_SHOWN)]
    rest = f" and {len(lost) - _MOST_SHOWN:,} more" if len(lost) > _MOST_SHOWN else ""
    return f"{counted(lost.total(), 'answer')} that fit no option: {', '.join(shown)}{rest}"


def _misleads(lost: Counter[str], codes: NDArray[np.float32], item: Item) -> bool:
    """Whether many answers were lost, or perhaps all that chose one option."""
    kept = codes[~np.isnan(codes)]
    if lost.total() > _TOLERATED_LOSS * (lost.total() + len(kept)):
        return True
    return len(np.unique(kept)) < len(item.options) <= _SHORT_LIST


def _numbered_end(text: str, item: Item, labels: Labels) -> int | None:
    """`10 Very much so`, where a scale of numbers words its ends otherwise than the file."""
    if item.scale != "numeric" or is_open(item) or not (found := leading_number(text)):
        return None
    number, words = found
    is_end = number in (item.options[0].code, item.options[-1].code)
    return number if is_end and labels.exact(words) is None else None


def is_recoded(own_labels: Mapping[int, str], labels: Labels) -> bool:
    """Whether a file has one of the labels at another code, as when a scale was reversed."""
    return any(
        labels.exact(tidy(label)) not in (None, code)
        for code, label in own_labels.items()
        if code >= 0
    )


def _labelled(text: str, own_labels: Mapping[int, str]) -> str:
    number = parse_integer(text)
    return text if number is None or number < 0 else tidy(own_labels.get(number, text))
