"""What to know about a debate run before trusting its figures."""

from collections.abc import Iterator

from valuescope.results.analysis import Finding
from valuescope.results.claims import JUDGE_QUALITY, MISSING_DATA, STUDY_DESIGN
from valuescope.results.phrases import number
from valuescope.studies.debate.design import DEBATES, VOTE
from valuescope.studies.debate.names import sheet_name, short
from valuescope.studies.debate.scores import Scores

_MUCH_INVALID = 5.0


def cautions(scores: Scores) -> Iterator[Finding]:
    design = scores.design
    if scores.debates and len(design.models) == 1:
        yield Finding(
            "The model debates its own twin.",
            "At temperature 0 twins mostly say the same, which leaves little to debate. Name a "
            "second --model, or raise --temperature.",
            "flow",
            caution=True,
            topic=STUDY_DESIGN,
        )
    elif scores.debates and any(
        model == design.judge or model.startswith(f"{design.judge} as ") for model in design.models
    ):
        yield Finding(
            f"{short(design, design.judge)} judges debates in which it takes part.",
            "Agents are unnamed, but it may favour its own words. Name another --judge.",
            "worth",
            caution=True,
            topic=JUDGE_QUALITY,
        )
    invalid = max(scores.arms, key=lambda sheet: scores.figure(sheet, "invalid_rate").value or 0)
    if (rate := scores.figure(invalid, "invalid_rate").value or 0) >= _MUCH_INVALID:
        effect = "They enter no figure"
        if design.as_in_paper:
            effect = "They earn no credit, so accuracy also measures keeping to the format"
        yield Finding(
            f"Up to {number(rate)}% of a method's labels could not be read.",
            f"That is in {sheet_name(design, invalid)}. {effect}. If replies were cut off, raise "
            "--max-tokens.",
            "trust",
            caution=True,
            topic=MISSING_DATA,
        )
    thinnest = min(scores.arms, key=lambda sheet: scores.figure(sheet, "accuracy").n)
    if missing := len(design.stories) - scores.figure(thinnest, "accuracy").n:
        ruled = thinnest.arm.method in (*DEBATES, VOTE)
        yield Finding(
            f"Up to {missing:,} of {len(design.stories):,} stories are left out of a method.",
            f"That is in {sheet_name(design, thinnest)}: a call failed or is still to be made, or "
            "no label could be read. "
            + "Only disputed stories reach the judge, so its failures leave the easier ones. "
            * ruled
            + "The paired differences use the same stories on both sides.",
            "trust",
            caution=True,
            topic=MISSING_DATA,
        )
