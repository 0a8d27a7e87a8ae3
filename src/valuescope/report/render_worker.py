"""The program that draws charts. It reads a job as a line of JSON, and answers with one.

It runs as a script and imports nothing from valuescope, so that it starts quickly. It names each
chart on standard error before drawing it, so that even a crash can be traced to a chart. A NUL
begins each answer, since the two streams are read as one.
"""

import base64
import json
import re
import sys
from collections.abc import Iterator
from typing import Any

import vl_convert

_STRING = r'"(?:[^"\\]|\\.)*"'
_KEY_OR_STRING = re.compile(rf"(?:^\{{|, )({_STRING}): |{_STRING}")

_WARM_UP = {
    "data": {"values": [{"x": 1, "y": "a"}]},
    "mark": "point",
    "encoding": {"x": {"field": "x", "type": "quantitative"}, "color": {"field": "y"}},
}


def draw(spec: dict[str, Any], config: dict[str, Any]) -> str:
    vega = vl_convert.vegalite_to_vega(spec, config=config)
    # `allowed_base_urls` covers neither local files nor images.
    if any("url" in data for data in vega.get("data", ())):
        raise ValueError("data from a URL is not allowed")
    for mark in _marks(vega):
        update = mark.get("encode", {}).get("update", {})
        if mark["type"] == "image" or "href" in update:
            raise ValueError("images and links are not allowed")
        # The description becomes the `aria-label`; by default it lists every encoded field.
        tooltip = update.get("tooltip")
        if isinstance(tooltip, dict) and "signal" in tooltip:
            update["description"] = {"signal": _as_lines(tooltip["signal"])}
    return vl_convert.vega_to_svg(vega, allowed_base_urls=[])


def _marks(group: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for mark in group.get("marks", ()):
        yield mark
        yield from _marks(mark)


def _as_lines(expression: str) -> str:
    """Turn the Vega expression `{"a": x, "b": y}` into one for the lines `a: x` and `b: y`."""
    keys = [found for found in _KEY_OR_STRING.finditer(expression) if found[1]]
    if not expression.startswith("{") or not keys:
        return expression
    ends = [key.start() for key in keys[1:]] + [len(expression) - 1]
    return ' + "\\n" + '.join(
        f'{key[1]} + ": " + ({expression[key.end() : end]})'
        for key, end in zip(keys, ends, strict=True)
    )


def _answer(job: dict[str, Any]) -> dict[str, Any]:
    figures = {}
    for name, spec in job["specs"].items():
        print(f"drawing {name}", file=sys.stderr, flush=True)
        figures[name] = _in_formats(draw(spec, job["config"]), job["formats"])
    return figures


def _in_formats(svg: str, formats: list[str]) -> dict[str, str]:
    files = {"svg": svg.encode()}
    if "png" in formats:
        files["png"] = vl_convert.svg_to_png(svg, scale=3)
    if "pdf" in formats:
        files["pdf"] = vl_convert.svg_to_pdf(svg)
    return {suffix: base64.b64encode(content).decode() for suffix, content in files.items()}


if __name__ == "__main__":
    draw(_WARM_UP, {})
    for request in sys.stdin.buffer:
        print(f"\0{json.dumps(_answer(json.loads(request)))}", flush=True)
