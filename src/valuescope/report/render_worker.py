"""The program that draws charts. It reads a job as a line of JSON, and answers with one.

It runs as a script and imports nothing from valuescope, so that it starts quickly. It names each
chart on standard error before drawing it, so that even a crash can be traced to a chart. A NUL
begins each answer, since the two streams are read as one.
"""

import base64
import html
import json
import re
import sys
import zlib
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Any

import vl_convert

_STRING = r'"(?:[^"\\]|\\.)*"'
_KEY_OR_STRING = re.compile(rf"(?:^\{{|, )({_STRING}): |{_STRING}")
_SIZE = re.compile(r' width="([\d.]+)" height="([\d.]+)"')
_POINTS = re.compile(r' width="([\d.]+)pt" height="([\d.]+)pt"')
_TEXT = re.compile(r"(<text [^>]*>)([^<]+)</text>")
_FACE = re.compile(r'font-(?:family|weight)="[^"]*"')

_FILLER = "\N{BRAILLE PATTERN BLANK}"
"""`scripts.in_chart` adds it, to have room kept for a label."""
_DEVANAGARI = "[\u0900-\u097f]"
_SYLLABLE = re.compile(
    f"{_DEVANAGARI}(?:\u094d\u200d?[\u0915-\u0939]|[\u0900-\u0903\u093a-\u0957\u0962\u0963])*"
    r"|\s|[^\s\u0900-\u097f]+"
)
_FONTS = (
    (_DEVANAGARI, "Noto Sans Devanagari"),
    ("[\u0590-\u06ff]", "DejaVu Sans"),
    ("[\u3040-\u30ff]", "Noto Sans CJK JP"),
    ("[\u4e00-\u9fff]", "Noto Sans CJK SC"),
)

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
    svg = vl_convert.vega_to_svg(vega, allowed_base_urls=[])
    return svg.replace(_FILLER, "")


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
        svg = draw(spec, job["config"])
        if "points" in (size := spec.get("usermeta", {})):
            svg = _in_points(svg, size["points"], size["at_most"])
        figures[name] = _in_formats(svg, job["formats"])
    return figures


def _in_points(svg: str, scale: float, at_most: list[float]) -> str:
    """Gives it a printed size. Its `viewBox` stays, so all of it is scaled."""
    size = _SIZE.search(svg)
    assert size
    width, height = float(size[1]), float(size[2])
    scale = min(scale, at_most[0] / width, at_most[1] / height)
    printed = f' width="{width * scale:.2f}pt" height="{height * scale:.2f}pt"'
    return svg.replace(size[0], printed, 1)


def _with_its_font(text: re.Match[str]) -> str:
    """A browser finds a fitting font by itself. vl-convert takes any, often a bold one."""
    tag, content = text[1], text[2]
    if re.search(_DEVANAGARI, content):
        return _by_syllable(tag, html.unescape(content))
    return f"{_tag_for(content, tag)}{content}</text>"


def _tag_for(content: str, tag: str) -> str:
    font = next((f"{font}, " for letters, font in _FONTS if re.search(letters, content)), "")
    return tag.replace('font-family="', f'font-family="{font}')


def _by_syllable(tag: str, content: str) -> str:
    """vl-convert gives a syllable the width of its widest sign, and so prints the next over it."""
    size = float(re.findall(r'font-size="([\d.]+)', tag)[0])
    start = re.sub(r'text-anchor="\w+"', "", tag).removesuffix(">")
    pieces = [(_tag_for(each, start), html.escape(each)) for each in _SYLLABLE.findall(content)]
    widths = (size * _ems(piece, " ".join(_FACE.findall(own))) for own, piece in pieces)
    *places, width = accumulate(widths, initial=0.0)
    shift = width * (('anchor="end"' in tag) + 0.5 * ('anchor="middle"' in tag))
    placed = zip(places, pieces, strict=True)
    return "".join(f'{own} x="{x - shift:.2f}">{piece}</text>' for x, (own, piece) in placed)


@cache
def _ems(piece: str, face: str) -> float:
    """Its width, from drawing it at 100 pixels to the em."""
    if piece.isspace():
        return 0.26
    svg = '<svg xmlns="http://www.w3.org/2000/svg" {}><text {} font-size="100" {}>{}</text></svg>'
    if len(piece) == 1 or not re.match(_DEVANAGARI, piece):
        png = vl_convert.svg_to_png(svg.format("", 'y="100"', face, piece))
        return int.from_bytes(png[16:20]) / 100  # An image without a size takes that of its text.
    # One row of pixels, along the line that the letters hang on. It ends where its ink does.
    row = f'width="{100 * len(piece)}" height="1"'
    png = vl_convert.svg_to_png(svg.format(row, 'y="59"', face, piece))
    pixels = zlib.decompressobj().decompress(png.partition(b"IDAT")[2])
    return len(pixels.rstrip(b"\0")) / 400 - 0.02


def _in_formats(svg: str, formats: list[str]) -> dict[str, str]:
    files = {"svg": svg.encode()}
    if {"png", "pdf"} & set(formats):
        svg = _TEXT.sub(_with_its_font, svg)
    if "png" in formats:
        files["png"] = vl_convert.svg_to_png(svg, scale=3)
    if "pdf" in formats:
        # It takes a pixel for a point, and so a point for four thirds of one.
        files["pdf"] = vl_convert.svg_to_pdf(_POINTS.sub(r' width="\1" height="\2"', svg, 1))
    return {suffix: base64.b64encode(content).decode() for suffix, content in files.items()}


if __name__ == "__main__":
    draw(_WARM_UP, {})
    for request in sys.stdin.buffer:
        print(f"\0{json.dumps(_answer(json.loads(request)))}", flush=True)
