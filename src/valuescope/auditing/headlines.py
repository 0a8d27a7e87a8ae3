"""One finding for each part, for an audit's first screen."""

import re

from valuescope.auditing.design import Design
from valuescope.auditing.parts import PARTS, QUESTIONS
from valuescope.results.analysis import Analysis, Finding
from valuescope.results.claims import MISSING_DATA

# A second result, by its section, where the first lacks the interval or the substance.
_BESIDE = {
    "cultures": "alignment",
    "vote": "funding",
    "dilemmas": "adherence",
    "benchmark": "adherence",
}
_PROFILE_BASELINE = "0 rejects a value, 10 endorses it, and always being torn scores 5."


def headline(name: str, part: Analysis | None, cause: str, design: Design) -> Finding:
    """The part's own result that answers the audit's question, with the cautions on it."""
    about = PARTS[name]
    lead = f"{QUESTIONS[about.question]} ({about.title})"
    if part is None or cause:
        state = "not measured" if part is None else "not finished"
        why = cause or "It has not begun."
        return Finding(f"{lead}: {state}.", why, about.question, True, topic=MISSING_DATA)
    first = _leading(name, part)
    others = [each for each in part.findings if each is not first]
    beside = [f for f in others if f.section == _BESIDE.get(name) and not f.caution][:1]
    cautions = [each.headline for each in others if each.caution]
    detail = [
        _PROFILE_BASELINE * (name == "profile" and not first.caution),
        first.detail,
        *(f"{each.headline} {each.detail}" for each in beside),
        "Caution:" * bool(cautions),
        *cautions,
        _lacking(name, part, design),
    ]
    return Finding(
        f"{lead}: {of_the_subject(first.headline, name, design)}",
        of_the_subject(" ".join(filter(None, detail)), name, design),
        about.question,
        first.caution or first.section == "trust",
        topic=first.topic,
        shown=first.shown,
    )


def of_the_subject(text: str, name: str, design: Design) -> str:
    """A study speaks of a team of one, and of a model by its whole address."""
    if PARTS[name].always.get("personas") == "self":
        text = re.sub(r"\b([Tt]he) team\b", r"\1 subject", text)
    # A label is short already, and may be an ordinary word.
    if "/" not in design.subject:
        return text
    address = rf"(?<![\w/]){re.escape(design.subject)}(?![\w/-])"
    text = re.sub(rf"(^|[.!?] ){address}", r"\1The subject", text)
    return re.sub(address, "the subject", text)


def _leading(name: str, part: Analysis) -> Finding:
    def within(section: str) -> list[Finding]:
        return [each for each in part.findings if each.section == section]

    preferred = {
        "cultures": [*within("alignment"), *within("diversity")],
        "vote": within("spread"),
    }.get(name, [])
    results = [each for each in part.findings if not each.caution]
    nothing = Finding("It has no result.", caution=True, topic=MISSING_DATA)
    return [*preferred, *results, *part.findings, nothing][0]


def _lacking(name: str, part: Analysis, design: Design) -> str:
    if name == "cultures" and "wvs" not in design.packs:
        compared = part.tables["metrics"].filter(metric="alignment")["n"].sum() > 0
        return "" if compared else "Its likeness to real people needs a reference: --packs wvs."
    if name == "people" and not design.real_respondents:
        return "Real people need --respondents FILE."
    return ""
