"""Any text as LaTeX that prints it, and the fonts that its scripts need."""

import re
import unicodedata
from typing import NamedTuple

from valuescope.core.text import terminal_safe
from valuescope.report.scripts import begins_right_to_left, in_sentence

_GREEK = {"α": "alpha", "β": "beta", "κ": "kappa", "ρ": "rho", "τ": "tau", "ω": "omega"}
_MATHEMATICS = {"Δ": "Delta", "≤": "leq", "≥": "geq", "≈": "approx", "→": "rightarrow"}
_SIGNS = str.maketrans(
    {sign: rf"\{sign}" for sign in "&%$#_{}"}
    | {sign: rf"$\{name}$" for sign, name in (_GREEK | _MATHEMATICS).items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "−": "$-$",
    }
)
# Pairs that TeX would join into one sign.
_LIGATURE = re.compile(r"([-',])(?=\1)")
# A path or an address may break after these signs. A commit stays whole, to be searched for.
_LONG_WORD = re.compile(r"[!-~]{24,}")
_PIECE = re.compile(r"[^/@:_.,]{1,40}[/@:_.,]*|.")
_BREAK = "\0"


class Script(NamedTuple):
    letters: str
    language: str
    font: str


_SCRIPTS = (
    Script("[\u0400-\u04ff]", "russian", "Noto Serif"),
    Script("[\u0600-\u06ff]", "arabic", "Amiri"),
    Script("[\u0900-\u097f]", "hindi", "Noto Serif Devanagari"),
    Script("[\u3040-\u30ff]", "japanese", "Noto Serif CJK JP"),
    Script("[\u3000-\u303f\u4e00-\u9fff\uff00-\uffef]", "chinese", "Noto Serif CJK SC"),
)


def escape(text: str) -> str:
    """On one line."""
    plain = " ".join(terminal_safe(unicodedata.normalize("NFC", text)).split())
    plain = plain if begins_right_to_left(plain) else in_sentence(plain)
    plain = _LONG_WORD.sub(lambda word: _BREAK.join(_PIECE.findall(word[0])), plain)
    escaped = _LIGATURE.sub(r"\1\\kern0pt{}", plain.translate(_SIGNS))
    escaped = escaped.replace(_BREAK, r"\allowbreak{}")
    # After `\\` or a rule, LaTeX would read these as options.
    return "{}" * escaped.startswith(("[", "*")) + escaped


def directed(text: str) -> str:
    """For a cell. Arabic ends on the left, and so must its full stop."""
    return rf"\foreignlanguage{{arabic}}{{{escape(text)}}}" if _is_arabic(text) else escape(text)


def paragraph(line: str) -> str:
    if _is_arabic(line):
        return rf"\begin{{otherlanguage}}{{arabic}}{escape(line)}\par\end{{otherlanguage}}"
    return escape(line) + r"\par"


def _is_arabic(text: str) -> bool:
    return begins_right_to_left(text) and bool(re.search(_SCRIPTS[1].letters, text))


def font_setup(text: str) -> str:
    """Babel then changes font, direction and line breaking wherever the script changes."""
    scripts = [script for script in _SCRIPTS if re.search(script.letters, text)]
    if not scripts:
        return ""
    lines = [r"\RequireLuaTeX", r"\usepackage[english, bidi=basic]{babel}"]
    for _, language, font in scripts:
        lines.append(rf"\babelprovide[import, onchar=ids fonts]{{{language}}}")
        for family in ("rm", "tt"):
            lines.append(rf"\babelfont[{language}]{{{family}}}[Renderer=HarfBuzz]{{{font}}}")
    return "\n".join(lines) + "\n"
