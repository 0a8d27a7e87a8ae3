"""An item's options, codes and scale, from the cells in which a user gave some of them."""

import re
from itertools import count
from typing import get_args

from valuescope.core.items import Option, Scale
from valuescope.readers import limits
from valuescope.readers.non_answers import off_the_scale
from valuescope.readers.notices import quoted
from valuescope.readers.rows import Row, parse_integer


def read_options(row: Row) -> tuple[tuple[Option, ...], tuple[Option, ...], Scale]:
    """The options on the scale, the non-answers, and the kind of scale."""
    labels = read_labels(row, "options")
    scale = _stated_scale(row)
    off = off_the_scale(labels, nominal=scale == "nominal")
    codes = _stated_codes(row, len(labels)) or _codes_around(labels, off, scale)
    if len(set(codes)) < len(codes):
        raise row.error("two options have the same code.")
    on = [n for n in range(len(labels)) if n not in off]
    options, scale = _scale(row, [labels[n] for n in on], [codes[n] for n in on], scale)
    labels = _without_own_codes(labels, codes)
    return options, tuple(Option(codes[n], labels[n]) for n in sorted(off)), scale


def _codes_around(labels: list[str], off: set[int], scale: Scale | None) -> list[int]:
    """A non-answer is counted like any word, unless that costs the numbers their own codes."""
    numbers = [parse_integer(label) for label in labels]
    codes = _implied_codes(numbers, scale)
    own = [number for n, number in enumerate(numbers) if n not in off]
    if None in own or own == [code for n, code in enumerate(codes) if n not in off]:
        return codes
    further = count(max(number for number in own if number is not None) + 1)
    return [next(further) if number is None else number for number in numbers]


def _scale(
    row: Row, labels: list[str], codes: list[int], scale: Scale | None
) -> tuple[tuple[Option, ...], Scale]:
    numbers = [parse_integer(label) for label in labels]
    agree = all(number in (None, code) for number, code in zip(numbers, codes, strict=True))
    ordered = codes in (sorted(codes), sorted(codes, reverse=True))
    if scale is None:
        has_numbers = len(numbers) - numbers.count(None) >= 2
        scale = "numeric" if has_numbers and agree else "ordinal"
    if scale == "numeric":
        if not agree:
            raise row.error(
                "a numeric item is shown by its codes, but the numbers in `options` differ from "
                "them. Give `codes` that match, or set `scale` to ordinal."
            )
        if not ordered:
            raise row.error(
                "the numbers of a numeric item must rise or fall. Reorder them, or set `scale` to "
                "nominal."
            )
        labels = _without_own_codes(labels, codes)
    return tuple(Option(code, label) for code, label in zip(codes, labels, strict=True)), scale


def read_labels(row: Row, column: str) -> list[str]:
    labels = [" ".join(label.split()) for label in row.parts(column)]
    if len(labels) < 2:
        found = f"only {quoted(labels[0])}" if labels else "none"
        raise row.error(f"`{column}` needs two or more labels joined by |, but has {found}.")
    if len(labels) > limits.OPTIONS:
        raise row.error(f"`{column}` has more than the limit of {limits.OPTIONS:,} labels.")
    seen = set()
    for position, label in enumerate(labels, 1):
        if not label:
            raise row.error(f"option {position} is empty. Give it a label, or its number.")
        if label.casefold() in seen:
            raise row.error(f"the option {quoted(label)} appears twice.")
        seen.add(label.casefold())
    return labels


def _stated_scale(row: Row) -> Scale | None:
    scales: dict[str, Scale] = {scale: scale for scale in get_args(Scale)}
    advice = f"it can be {', '.join(scales)}"
    return row.choice("scale", scales, advice) if row.text("scale") else None


def _stated_codes(row: Row, options: int) -> list[int]:
    codes = []
    for text in row.parts("codes"):
        if (code := parse_integer(text)) is None:
            raise row.error(f"`codes` has {quoted(text)}; write whole numbers joined by |.")
        codes.append(code)
    if codes and len(codes) != options:
        raise row.error(
            f"there are {options} options, so `codes` needs {options}, not {len(codes)}."
        )
    return codes


def _implied_codes(numbers: list[int | None], scale: Scale | None) -> list[int]:
    """The labels' own numbers, continued through words as in `Left|1|2|Right`; or else 1 to k."""
    known = {index: number for index, number in enumerate(numbers) if number is not None}
    if len(known) == len(numbers):
        return list(known.values())
    if len(known) >= (1 if scale == "numeric" else 2):
        for step in (1, -1):
            starts = {number - step * index for index, number in known.items()}
            if len(starts) == 1:
                start = starts.pop()
                return [start + step * index for index in range(len(numbers))]
    return list(range(1, len(numbers) + 1))


def _without_own_codes(labels: list[str], codes: list[int]) -> list[str]:
    """`1 = Never` becomes `Never`, since a prompt shows the code beside the label."""
    bare = [
        re.sub(rf"^({code} ?[=:] ?)+(?=[^\W\d])", "", label)
        for code, label in zip(codes, labels, strict=True)
    ]
    return bare if len({label.casefold() for label in bare}) == len(bare) else labels
