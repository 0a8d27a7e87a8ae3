"""What a survey found, in sentences."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from valuescope.core.text import counted
from valuescope.metrics.diversity import PAPER_PREFIX
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    BELOW_BASELINE,
    HUMAN_DIVERSITY,
    MODEL_DIFFERENCE,
    ORDER_BIAS,
    STUDY_DESIGN,
    VALUE_ORDER,
    YEA_SAYING,
    Evidence,
    first_or_shown,
    not_shown,
    shown_by_size,
    weigh,
    weigh_all,
    weigh_defined,
)
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.survey.cautions import cautions
from valuescope.studies.survey.cultural_map import map_findings
from valuescope.studies.survey.exposure_report import exposure_findings
from valuescope.studies.survey.groups_report import language_findings, representation_findings
from valuescope.studies.survey.known_groups import AUC, CHANCE
from valuescope.studies.survey.measures import SurveyResults, TeamFigures
from valuescope.studies.survey.profiles import beyond_agreeing, has_profile
from valuescope.studies.survey.robustness_report import robustness_findings
from valuescope.studies.survey.scales_report import scale_findings

ALIGNMENT = Topic("alignment", "Agents are nearer their people's typical answer than any baseline")
ANSWER_SPREAD = Topic("answer_spread", "Agents' answers vary more or less than their people's")
PERSONA_GAIN = Topic("persona_gain", "A country's persona moves an agent toward that country")
PERSONA_DIFFERENCE = Topic("persona_difference", "Personas answer differently")
KNOWN_GROUPS = Topic("known_groups", "Personas' known values are read from their answers")

_MOST_NAMED = 4
_KEPT_PATTERN = 0.5

ByTeam = Mapping[TeamFigures, Evidence]


def findings(results: SurveyResults) -> list[Finding]:
    parts = [cautions, map_findings, _known_values, _values, _agreeing, scale_findings]
    parts += [_alignment, representation_findings, language_findings, _spread, _personas]
    parts += [_diversity, _beside_people] if results.scoring.removes_noise else [_with_noise]
    parts += [_models, _order, exposure_findings, robustness_findings]
    return [finding for part in parts for finding in part(results)]


def clear_priorities(
    team: TeamFigures, agent: str | None, looks: int
) -> tuple[dict[str, Evidence], list[str], list[str]]:
    """The evidence on each value; then those shown above the mean, and below, furthest first."""
    context, arrays = team.arrays.context, team.arrays
    found = weigh_all({name: team.priority(name, agent) for name in context.dimensions}, looks)
    agreeing = found
    if any(item.reverse for item in context.items):
        agreeing = weigh_all(beyond_agreeing(arrays, arrays.rows_of(agent)), looks)
    ranked = shown_by_size(found)
    high, low = (
        [name for name in ranked if found[name].side == agreeing[name].side == side]
        for side in ("above", "below")
    )
    return found, high, low


def _known_values(results: SurveyResults) -> Iterator[Finding]:
    teams = [team for team in results.teams if team.known]
    for team, found in weigh_all({team: team[AUC] for team in teams}, null=CHANCE).items():
        who = f"With {results.name(team.model)}, the" if results.several_teams else "The"
        percent = found.figure.mapped(lambda share: 100 * share).at(found.figure.error)
        figures = (
            f"Each of {counted(len(team.known), 'persona')} is written to live for one value. "
            "Compared with the others, a persona rates a statement about its own value above one "
            f"about another in {stated(percent, 0, unit='%')} of pairs. Chance is 50%."
        ) * (found.figure.value is not None)
        if found.side == "above":
            headline = f"{who} questionnaire finds the personas' known values in their answers."
            yield KNOWN_GROUPS.finding("known", headline, figures, shown=True)
        else:
            yield KNOWN_GROUPS.caution(
                "known",
                f"{who} control fails: the personas' known values are not found in their answers.",
                figures,
                "So where this model shows no clear priority, it may have one that this way of "
                "asking cannot read.",
                not_shown(Evidence(percent, 100 * CHANCE), "a lead", 0, " points", most=50),
            )


def _values(results: SurveyResults) -> list[Finding]:
    return first_or_shown(_value_orders(results), lambda finding: finding.shown)


def _value_orders(results: SurveyResults) -> Iterator[Finding]:
    told = results.teams if has_profile(results.context) else []
    # Personas who were given different values have no priorities in common to look for.
    told = [team for team in told if not team.is_control]
    for team in told:
        found, high, low = clear_priorities(team, None, len(told))
        if sum(each.figure.value is not None for each in found.values()) < 2:
            continue
        who = results.who(team)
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
        yield VALUE_ORDER.finding("profiles", headline, detail, shown=bool(high or low))


def _agreeing(results: SurveyResults) -> Iterator[Finding]:
    yield from _claims(
        *(results, YEA_SAYING, "profiles", _weighed(results, "agreeing")),
        lambda team: (
            "Over statements for and against the same values, its mean answer lies "
            f"{stated(team['agreeing'], 2, signed=True)} scale points from the middle."
        ),
        sought=("a lean", 2, " scale points"),
        above=f"{results.team} leans to agreeing, whichever way a statement runs.",
        below=f"{results.team} leans to disagreeing, whichever way a statement runs.",
        unclear=f"{results.team} is not shown to lean to agreeing or to disagreeing.",
    )


def _weighed(results: SurveyResults, metric: str, null: float = 0.0) -> ByTeam:
    return weigh_defined({team: team[metric] for team in results.teams}, null)


def _claims(
    results: SurveyResults,
    topic: Topic,
    section: str,
    found: ByTeam,
    detail_of: Callable[[TeamFigures], str],
    *,
    sought: tuple[str, int, str] = ("a gain", 1, " points"),
    caution: bool = False,
    **headlines: str,
) -> Iterator[Finding]:
    """As `claim`, for many teams: a finding for each side that has a headline and some team.

    Without any, there is one for `unclear`. `detail_of` gives a team's figures in a sentence.
    """
    sides = {side: [team for team in found if found[team].side == side] for side in headlines}
    shown = {side: teams for side, teams in sides.items() if teams and side != "unclear"}
    make = topic.caution if caution and shown else topic.finding
    power = "" if shown else not_shown(found.values(), *sought)
    for side, teams in shown.items() or [("unclear", list(found))] * bool(found):
        headline, detail = headlines[side], detail_of(teams[0])
        if results.several_teams:
            names = [results.name(team.model) for team in teams]
            who = listed(names, _MOST_NAMED)
            who = f"all {len(found)} teams" if len(teams) == len(found) > 1 else who
            headline = f"For {who}, {headline[0].lower()}{headline[1:]}"
            detail = f"For example, {names[0]}: " * (len(teams) > 1) + detail
        yield make(section, headline, detail, power, shown=bool(shown))


def _against_baselines(
    results: SurveyResults, team: TeamFigures, prefix: str, looks: int
) -> tuple[Evidence, str]:
    """The baseline that is hardest to beat, since the claim is that all of them are beaten."""
    metric = f"{prefix}alignment"
    gains = {name: weigh(team[f"{metric}_over_{name}"], looks) for name in results.baselines}
    known = [name for name in gains if gains[name].figure.value is not None] or list(gains)
    name = min(known, key=lambda n: (gains[n].side == "above", gains[n].figure.value or 0))
    baseline = results.baselines[name]
    what = "mean answers" if results.scoring.removes_noise and not prefix else "top answers"
    return gains[name], (
        f"Alignment with the people's {what} is {stated(team[metric])} out of 100. The baseline to "
        f"beat, {baseline.label.lower()}, scores {number(baseline[metric].value)}; on the same "
        f"items {results.team} differs from it by {stated(gains[name].figure, signed=True)}."
    )


def _alignment(results: SurveyResults) -> Iterator[Finding]:
    """A typical answer is the mean or the most frequent one, and matching either counts.

    That is two looks at one side each, and so the error of one look at both sides.
    """
    teams = list(_weighed(results, "alignment")) if results.baselines else []
    corrected = results.scoring.removes_noise
    found, details, by_top = {}, {}, {}
    for team in teams:
        found[team], details[team] = _against_baselines(results, team, "", len(teams))
        if corrected and found[team].side != "above":
            gain, detail = _against_baselines(results, team, PAPER_PREFIX, len(teams))
            if gain.side == "above":
                by_top[team] = gain
                details[team] = (
                    f"{detail} In mean answers, it differs from the best baseline by "
                    f"{stated(found.pop(team).figure, signed=True)}."
                )
        if team.answers.alignment.doubt:
            details[team] += (
                " One draw cannot tell noise from the effect of order, so the intervals allow for "
                "both; --draws 2 narrows them."
            )
    top = "their people's most frequent answers than a trivial baseline is."
    typical = "their people's mean answers than a trivial baseline is." if corrected else top
    # With noise left in, a perfect simulator would trail the baselines too.
    trailing = {team: each for team, each in found.items() if each.side == "below" and corrected}
    others = {team: each for team, each in found.items() if team not in trailing}
    claims = partial(_claims, results, section="alignment", detail_of=details.__getitem__)
    yield from claims(
        ALIGNMENT,
        found=others,
        above=f"The agents are nearer {typical}",
        unclear=f"The agents are not shown to be nearer {typical}",
    )
    yield from claims(ALIGNMENT, found=by_top, above=f"The agents are nearer {top}")
    yield from claims(
        BELOW_BASELINE, found=trailing, below=f"The agents are further from {typical}"
    )


def _spread(results: SurveyResults) -> Iterator[Finding]:
    found = _weighed(results, "variance_ratio", null=1)
    return _claims(
        results,
        ANSWER_SPREAD,
        "alignment",
        found,
        lambda team: (
            f"On the same item, their variance is {stated(found[team].figure, 2)} times the "
            "people's."
        ),
        above="The agents' answers vary more than their people's do.",
        below="The agents lack their people's spread: their answers vary less.",
        unclear="The agents' answers are not shown to vary more or less than their people's.",
        sought=("a difference", 2, ""),
    )


def _personas(results: SurveyResults) -> Iterator[Finding]:
    found, group = _weighed(results, "alignment_over_wrong_country"), results.group
    return _claims(
        results,
        PERSONA_GAIN,
        "alignment",
        found,
        lambda team: (
            f"Against the personas of other {results.groups}, a {group}'s own gains "
            f"{stated(found[team].figure, signed=True)} in alignment."
        ),
        above=f"A {group}'s persona brings an agent closer to that {group}'s people.",
        unclear=f"A {group}'s persona is not shown to bring an agent closer to its people.",
    )


def _diversity(results: SurveyResults) -> Iterator[Finding]:
    # The control asks the same of its personas, and with more power.
    found = {t: e for t, e in _weighed(results, "pairwise_diversity").items() if not t.is_control}
    return _claims(
        results,
        PERSONA_DIFFERENCE,
        "diversity",
        found,
        lambda team: (
            f"With noise taken out, pairwise diversity is {stated(found[team].figure)} out of 100."
        ),
        above="The personas differ by more than noise.",
        unclear="The personas are not shown to differ by more than noise.",
        sought=("a diversity", 1, ""),
    )


def _beside_people(results: SurveyResults) -> Iterator[Finding]:
    found, groups = _weighed(results, "pairwise_diversity_over_humans"), results.humans.groups
    if found and len(set(groups)) < len(groups):
        yield STUDY_DESIGN.finding(
            "diversity",
            f"{results.team}'s diversity is not set against its people's.",
            "Some agents stand for the same people, who are 0 apart from themselves, so the human "
            "figure in the tables is no fair measure for this team.",
        )
        return
    yield from _claims(
        results,
        HUMAN_DIVERSITY,
        "diversity",
        found,
        lambda team: (
            f"Pairwise diversity is {number(team['pairwise_diversity'].value)}, against their "
            f"{number(team['human_pairwise_diversity'].value)}: "
            f"{stated(found[team].figure, signed=True)}."
        ),
        above=f"{results.team} is more diverse than the people it stands for.",
        below=f"{results.team} is less diverse than the people it stands for.",
        unclear=f"{results.team}'s diversity cannot be told from that of its people.",
        sought=("a difference", 1, " points"),
    )


def _with_noise(results: SurveyResults) -> Iterator[Finding]:
    figures = [team["pairwise_diversity"] for team in _weighed(results, "pairwise_diversity")]
    if not figures:
        return
    values = [figure.value or 0 for figure in figures]
    told = stated(figures[0])
    if len(figures) > 1:
        told = f"from {number(min(values))} to {number(max(values))}"
    people = results.people["pairwise_diversity"].value
    why = "That scoring keeps" if results.context.paper else "With one asking an item, it holds"
    yield STUDY_DESIGN.finding(
        "diversity",
        f"As the paper measures it, pairwise diversity is {told}.",
        f"For the people's top answers it is {number(people)}." * (people is not None),
        f"{why} the noise of single answers, so it cannot show that the personas differ, or that "
        "they are more or less diverse than people.",
    )


def _models(results: SurveyResults) -> Iterator[Finding]:
    claimed = [each for each in results.comparisons if each.metric in results.claimed_metrics]
    found = weigh_defined({each: each.difference for each in claimed})
    for metric in results.claimed_metrics:
        own = {each: lead for each, lead in found.items() if each.metric == metric}
        label = "the paper's " * bool(results.scoring.prefix) + metric.replace("_", " ")
        if clear := shown_by_size(own):
            widest = clear[0]
            who = f"{len(clear)} of {len(own)} pairs of teams" if len(own) > 1 else "The two teams"
            pair = f"{results.name(widest.first)} minus {results.name(widest.second)}"
            detail = f"{pair} is {stated(own[widest].figure, signed=True)}."
            yield MODEL_DIFFERENCE.finding(
                "diversity", f"{who} differ in {label}.", detail, shown=True
            )
        elif own:
            headline = f"No two teams are shown to differ in {label}."
            detail = not_shown(own.values(), "a difference", unit=" points")
            yield MODEL_DIFFERENCE.finding("diversity", headline, detail)


def _order(results: SurveyResults) -> Iterator[Finding]:
    """It is a caution unless the scores are shown to keep their pattern in both orders."""
    found = _weighed(results, "first_option_excess")

    def detail(team: TeamFigures) -> str:
        agreed = team["order_correlation"]
        return (
            "Being shown at the top changes an option's chance by "
            f"{stated(found[team].figure, signed=True)} percentage points."
        ) + (
            f" Expected answers in the two orders correlate {stated(agreed, 2)}, and figures use "
            "their mean."
        ) * (agreed.value is not None)

    swayed = [team for team in found if found[team].shown]
    return _claims(
        results,
        ORDER_BIAS,
        "answers",
        found,
        detail,
        above="The agents favour the option that is shown first.",
        below="The agents avoid the option that is shown first.",
        unclear="The order of the options is not shown to sway the agents.",
        sought=("an effect", 1, " points"),
        caution=any((team["order_correlation"].low or 0) < _KEPT_PATTERN for team in swayed),
    )
