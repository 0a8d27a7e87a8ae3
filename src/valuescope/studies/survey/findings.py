"""What a survey found, in sentences."""

from collections.abc import Iterator, Mapping

from valuescope.metrics.diversity import PAPER_PREFIX
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    HUMAN_DIVERSITY,
    MODEL_DIFFERENCE,
    ORDER_BIAS,
    STUDY_DESIGN,
    VALUE_ORDER,
    Evidence,
    not_shown,
    weigh,
    weigh_all,
)
from valuescope.results.phrases import capitalised, listed, number, stated
from valuescope.studies.survey.cautions import survey_cautions
from valuescope.studies.survey.profiles import beyond_agreeing, has_profile
from valuescope.studies.survey.robustness import RANKED
from valuescope.studies.survey.scores import Scores, baseline_model
from valuescope.studies.survey.scoring import BASELINES
from valuescope.studies.survey.sheets import Sheet

ALIGNMENT = Topic("alignment", "Agents are nearer their people's typical answer than any baseline")
BELOW_BASELINE = Topic("below_baseline", "A subject does worse than a trivial baseline")
ANSWER_SPREAD = Topic("answer_spread", "Agents' answers vary more or less than their people's")
PERSONA_GAIN = Topic("persona_gain", "A country's persona moves an agent toward that country")
PERSONA_DIFFERENCE = Topic("persona_difference", "Personas answer differently")

_MOST_PROFILES_TOLD = 3
_MOST_NAMED = 4

ByTeam = Mapping[Sheet, Evidence]


def survey_findings(scores: Scores) -> list[Finding]:
    parts = [survey_cautions, _values, _alignment, _spread, _personas]
    parts += [_diversity, _beside_people] if scores.scoring.removes_noise else [_with_noise]
    return [finding for part in [*parts, _models, _order] for finding in part(scores)]


def clear_priorities(
    scores: Scores, sheet: Sheet, agent: str | None, looks: int
) -> tuple[dict[str, Evidence], list[str], list[str]]:
    """The evidence on each value; then those shown above the mean, and below, furthest first."""
    basis = scores.basis
    found = weigh_all({n: scores.priority(sheet, n, agent) for n in basis.dimensions}, looks)
    agreeing = found
    if any(item.reverse for item in basis.items):
        rows = sheet.members if agent is None else [sheet.rows[agent]]
        agreeing = weigh_all(beyond_agreeing(basis, sheet, rows), looks)
    ranked = sorted(found, key=lambda name: -abs(found[name].figure.value or 0))
    high, low = (
        [name for name in ranked if found[name].side == agreeing[name].side == side]
        for side in ("above", "below")
    )
    return found, high, low


def _values(scores: Scores) -> Iterator[Finding]:
    told = scores.first_round[:_MOST_PROFILES_TOLD] if has_profile(scores.basis) else []
    for sheet in told:
        found, high, low = clear_priorities(scores, sheet, None, len(told))
        if sum(each.figure.value is not None for each in found.values()) < 2:
            continue
        who = "The team" if len(scores.first_round) == 1 else sheet.name
        if high or low:
            sides = [f"{listed(n, 3)} {s}" for n, s in ((high, "above"), (low, "below")) if n]
            ends = [
                f"{n} is at {stated(found[n].figure, 2, signed=True)}" for n in high[:1] + low[:1]
            ]
            headline = f"{who} puts {', and '.join(sides)} the mean of its values."
            detail = f"In scale points from that mean, {listed(ends)}."
        else:
            headline = f"{who} shows no clear priority among its values."
            keyed = [each for each in found.values() if each.shown]
            detail = "A habit of agreeing or disagreeing would give the same scores. " * bool(keyed)
            detail += not_shown(found.values(), "a priority", 2, " scale points")
        yield Finding(headline, detail, "profiles", topic=VALUE_ORDER, shown=bool(high or low))


def _weighed(scores: Scores, metric: str, null: float = 0.0, looks: int = 1) -> ByTeam:
    figures = {sheet: scores.figure(sheet, metric) for sheet in scores.first_round}
    return weigh_all({s: f for s, f in figures.items() if f.value is not None}, looks, null)


def _claim(
    scores: Scores,
    topic: Topic,
    section: str,
    found: ByTeam,
    headlines: Mapping[str, str],
    details: Mapping[Sheet, str],
    doubt: str,
    *,
    caution: bool = False,
) -> Iterator[Finding]:
    """A finding for each side in `headlines` that some team is on, or else one for `unclear`.

    `details` gives each team's figures in a sentence.
    """
    sides = {side: [sheet for sheet in found if found[sheet].side == side] for side in headlines}
    shown = {side: sheets for side, sheets in sides.items() if sheets and side != "unclear"}
    for side, sheets in shown.items() or [("unclear", list(found))] * bool(found):
        headline, detail = headlines[side], details[sheets[0]]
        if len(scores.first_round) > 1:
            who = listed([sheet.name for sheet in sheets], _MOST_NAMED)
            who = f"all {len(found)} teams" if len(sheets) == len(found) > 1 else who
            headline = f"For {who}, {headline[0].lower()}{headline[1:]}"
            detail = f"For example, {sheets[0].name}: " * (len(sheets) > 1) + detail
        detail = detail if shown else f"{detail} {doubt}"
        yield Finding(
            headline, detail, section, caution and bool(shown), topic=topic, shown=bool(shown)
        )


def _against_baselines(
    scores: Scores, sheet: Sheet, prefix: str, looks: int
) -> tuple[Evidence, str]:
    """The baseline that is hardest to beat, since the claim is that all of them are beaten."""
    gains = {
        name: weigh(scores.figure(sheet, f"{prefix}alignment_over_{name}"), looks)
        for name in scores.baselines
    }
    known = [name for name in gains if gains[name].figure.value is not None] or list(gains)
    name = min(known, key=lambda n: (gains[n].side == "above", gains[n].figure.value or 0))
    own = scores.figure(sheet, f"{prefix}alignment")
    theirs = scores.reference_figure(baseline_model(name), f"{prefix}alignment")
    what = "mean answers" if scores.scoring.removes_noise and not prefix else "top answers"
    return gains[name], (
        f"Alignment with the people's {what} is {stated(own)} out of 100. The baseline to beat, "
        f"{BASELINES[name].lower()}, scores {number(theirs.value)}; on the same items the team "
        f"differs from it by {stated(gains[name].figure, signed=True)}."
    )


def _alignment(scores: Scores) -> Iterator[Finding]:
    """A typical answer is the mean or the most frequent one, and matching either counts.

    That is two looks at one side each, and so the error of one look at both sides.
    """
    sheets = list(_weighed(scores, "alignment")) if scores.baselines else []
    corrected = scores.scoring.removes_noise
    found, details, by_top = {}, {}, {}
    for sheet in sheets:
        found[sheet], details[sheet] = _against_baselines(scores, sheet, "", len(sheets))
        if corrected and found[sheet].side != "above":
            gain, detail = _against_baselines(scores, sheet, PAPER_PREFIX, len(sheets))
            if gain.side == "above":
                by_top[sheet] = gain
                details[sheet] = (
                    f"{detail} In mean answers, it differs from the best baseline by "
                    f"{stated(found.pop(sheet).figure, signed=True)}."
                )
        if scores.lineups[sheet].alignment.doubt:
            details[sheet] += (
                " One draw cannot tell noise from the effect of order, so the intervals allow for "
                "both; --draws 2 narrows them."
            )
    top = "their people's most frequent answers than a trivial baseline is."
    typical = "their people's mean answers than a trivial baseline is." if corrected else top
    # With noise left in, a perfect simulator would trail the baselines too.
    trailing = {s: each for s, each in found.items() if each.side == "below" and corrected}
    others = {sheet: each for sheet, each in found.items() if sheet not in trailing}
    headlines = {
        "above": f"The agents are nearer {typical}",
        "unclear": f"The agents are not shown to be nearer {typical}",
    }
    doubt = not_shown(others.values(), "a gain", unit=" points")
    yield from _claim(scores, ALIGNMENT, "alignment", others, headlines, details, doubt)
    headlines = {"above": f"The agents are nearer {top}"}
    yield from _claim(scores, ALIGNMENT, "alignment", by_top, headlines, details, "")
    headlines = {"below": f"The agents are further from {typical}"}
    yield from _claim(scores, BELOW_BASELINE, "alignment", trailing, headlines, details, "")


def _spread(scores: Scores) -> Iterator[Finding]:
    found = _weighed(scores, "variance_ratio", null=1)
    headlines = {
        "above": "The agents' answers vary more than their people's do.",
        "below": "The agents lack their people's spread: their answers vary less.",
        "unclear": "The agents' answers are not shown to vary more or less than their people's.",
    }
    details = {
        sheet: f"On the same item, their variance is {stated(each.figure, 2)} times the people's."
        for sheet, each in found.items()
    }
    doubt = not_shown(found.values(), "a difference", 2)
    return _claim(scores, ANSWER_SPREAD, "alignment", found, headlines, details, doubt)


def _personas(scores: Scores) -> Iterator[Finding]:
    found = _weighed(scores, "alignment_over_wrong_country")
    headlines = {
        "above": "A country's persona brings an agent closer to that country's people.",
        "unclear": "A country's persona is not shown to bring an agent closer to its people.",
    }
    details = {
        sheet: "Against the personas of other countries, a country's own gains "
        f"{stated(each.figure, signed=True)} in alignment."
        for sheet, each in found.items()
    }
    doubt = not_shown(found.values(), "a gain", unit=" points")
    return _claim(scores, PERSONA_GAIN, "alignment", found, headlines, details, doubt)


def _diversity(scores: Scores) -> Iterator[Finding]:
    found = _weighed(scores, "pairwise_diversity")
    headlines = {
        "above": "The personas differ by more than noise.",
        "unclear": "The personas are not shown to differ by more than noise.",
    }
    details = {
        sheet: f"With noise taken out, pairwise diversity is {stated(each.figure)} out of 100."
        for sheet, each in found.items()
    }
    doubt = not_shown(found.values(), "a diversity")
    return _claim(scores, PERSONA_DIFFERENCE, "diversity", found, headlines, details, doubt)


def _beside_people(scores: Scores) -> Iterator[Finding]:
    found, groups = _weighed(scores, "pairwise_diversity_over_humans"), scores.humans.groups
    if found and len(set(groups)) < len(groups):
        yield Finding(
            "The team's diversity is not set against its people's.",
            "Some agents stand for the same people, who are 0 apart from themselves, so the human "
            "figure in the tables is no fair measure for this team.",
            "diversity",
            topic=STUDY_DESIGN,
        )
        return
    headlines = {
        "above": "The team is more diverse than the people it stands for.",
        "below": "The team is less diverse than the people it stands for.",
        "unclear": "The team's diversity cannot be told from that of its people.",
    }
    details = {
        sheet: f"Pairwise diversity is {number(scores.figure(sheet, 'pairwise_diversity').value)}, "
        f"against their {number(scores.figure(sheet, 'human_pairwise_diversity').value)}: "
        f"{stated(each.figure, signed=True)}."
        for sheet, each in found.items()
    }
    doubt = not_shown(found.values(), "a difference", unit=" points")
    yield from _claim(scores, HUMAN_DIVERSITY, "diversity", found, headlines, details, doubt)


def _with_noise(scores: Scores) -> Iterator[Finding]:
    figures = [
        scores.figure(sheet, "pairwise_diversity")
        for sheet in _weighed(scores, "pairwise_diversity")
    ]
    if not figures:
        return
    values = [figure.value or 0 for figure in figures]
    told = stated(figures[0])
    if len(figures) > 1:
        told = f"from {number(min(values))} to {number(max(values))}"
    people = scores.reference_figure("humans", "pairwise_diversity").value
    why = "That scoring keeps" if scores.basis.paper else "With one asking an item, it holds"
    yield Finding(
        f"As the paper measures it, pairwise diversity is {told}.",
        f"For the people's top answers it is {number(people)}. "
        * (people is not None)
        + f"{why} the noise of single answers, so it cannot show that the personas differ, or that "
        "they are more or less diverse than people.",
        "diversity",
        topic=STUDY_DESIGN,
    )


def _models(scores: Scores) -> Iterator[Finding]:
    """A noisier model would seem more diverse, so diversity counts only with noise taken out."""
    metrics = RANKED if scores.scoring.removes_noise else RANKED[:1]
    found = weigh_all(
        {
            each: each.difference
            for each in scores.comparisons
            if each.metric in metrics and each.difference.value is not None
        }
    )
    for metric in metrics:
        own = {each: lead for each, lead in found.items() if each.metric == metric}
        label = scores.scoring.prefix.replace("_", "'s ") + metric.replace("_", " ")
        label = f"the {label}" if scores.scoring.prefix else label
        if clear := [each for each, lead in own.items() if lead.shown]:
            widest = max(clear, key=lambda each: abs(each.difference.value or 0))
            count = (
                f"{len(clear)} of {len(own)} pairs of teams" if len(own) > 1 else "the two teams"
            )
            lead = stated(own[widest].figure, signed=True)
            headline = f"{capitalised(count)} differ in {label}."
            detail = f"{widest.first} minus {widest.second} is {lead}."
            yield Finding(headline, detail, "diversity", topic=MODEL_DIFFERENCE, shown=True)
        elif own:
            headline = f"No two teams are shown to differ in {label}."
            detail = not_shown(own.values(), "a difference", unit=" points")
            yield Finding(headline, detail, "diversity", topic=MODEL_DIFFERENCE)


def _order(scores: Scores) -> Iterator[Finding]:
    found = _weighed(scores, "first_option_excess")
    headlines = {
        "above": "The agents favour the option that is shown first.",
        "below": "The agents avoid the option that is shown first.",
        "unclear": "The order of the options is not shown to sway the agents.",
    }
    details = {
        sheet: f"Being shown at the top changes an option's chance by "
        f"{stated(each.figure, signed=True)} percentage points."
        for sheet, each in found.items()
    }
    doubt = not_shown(found.values(), unit=" points")
    return _claim(scores, ORDER_BIAS, "answers", found, headlines, details, doubt, caution=True)
