"""The report of `estimate`. It shows figures of ten people or more, and never a row."""

from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter

from valuescope.core.text import counted
from valuescope.results.analysis import Analysis, Grid, section
from valuescope.results.views import View
from valuescope.studies.estimate.findings import digits_for
from valuescope.studies.estimate.measures import Estimates, Figures

Rows = Mapping[tuple[str, ...], Figures]

_MOST_UNFOLDED, _MOST_DRAWN, _MOST_PRINTED = 100, 30, 12
_COLUMNS = {"Corrected": "corrected", "Simulation alone": "simulated", "People alone": "human"}


def report(results: Estimates) -> Analysis:
    design = results.design
    headings = (*["Simulation"] * (len(design.simulations) > 1), "Question")
    found = {
        (*[who] * bool(who), each.question.name): each
        for who, own in results.estimated.items()
        for each in own
    }
    means = {name: each.mean for name, each in found.items() if each.mean}
    leading = {name: each.leading for name, each in found.items() if each.leading}
    shares = {(*n, answer): s for n, each in found.items() for answer, s in each.shares.items()}
    of_words = {name: each for name, each in shares.items() if name[:-1] not in means}
    digits = digits_for(each.corrected for each in means.values())
    mean_grid = _grid("Mean of each question", headings, means, digits)
    share_grid = _grid(
        "Shares of each answer (%)",
        (*headings, "Answer"),
        shares,
        1,
        "A corrected share below 0 is given as 0, and the others then sum to a little over 100.",
    )
    worth = _view(headings, leading, {"More people": "worth"})
    details = _view(
        headings,
        leading,
        {"More people": "worth", "Correlation": "correlation", "Weight": "weight"},
    )
    gaps = _view(headings, means | of_words, {"Gap": "bias_in_spreads"})
    questions = design.simulations[0].questions
    return Analysis(
        title="A simulated sample, corrected by people",
        subtitle=f"{design.source}: {counted(len(questions), 'question')}, "
        f"{counted(sum(len(each.model) for each in questions), 'row')}, "
        f"{sum(each.answered for each in questions):,} with a person's answer",
        summary=[
            _printed(mean_grid),
            _printed(_grid("Shares (%)", (*headings, "Answer"), of_words, 1)),
        ],
        sections=[
            section("figures", "Means and shares", mean_grid, share_grid),
            section(
                "worth",
                "What the simulation was worth",
                _first(worth).dots(
                    "worth",
                    "People that the simulation was worth",
                    "More people",
                    "So many more people would narrow the interval as much as the simulation does."
                    + _which(worth),
                    0,
                    zero_line=True,
                ),
                details.grid("Worth of each question", digits=2, fold_over=_MOST_PRINTED),
            ),
            section(
                "bias",
                "How far off the simulation is alone",
                _first(gaps).dots(
                    "bias",
                    "The simulation alone, less the corrected figure",
                    "People's standard deviations",
                    _which(gaps).strip(),
                    2,
                    zero_line=True,
                ),
            ),
        ],
        method=[
            (
                "Correction",
                "Prediction-powered inference with a tuned weight (PPI++, arXiv 2311.01453). The "
                "people who answered must be a random sample of the rows, and the rows one of the "
                "population. The simulation must not have seen the answers that it predicts.",
            ),
            (
                "Intervals",
                "Normal, as in the paper."
                if design.paper_scoring
                else "Student's, with two imagined people who moved by one answer.",
            ),
            (
                "Simulation alone",
                "Its interval is for the model's own mean, and says nothing about people's.",
            ),
        ],
        notes=[*design.notes, *_notes(results)],
    )


def _view(headings: tuple[str, ...], rows: Rows, columns: Mapping[str, str]) -> View:
    return View.of(headings, rows, {name: attrgetter(field) for name, field in columns.items()})


def _grid(
    title: str, headings: tuple[str, ...], rows: Rows, digits: int, caption: str = ""
) -> Grid | None:
    withheld = any(each.everyone.value is not None for each in rows.values())
    view = _view(headings, rows, _COLUMNS | ({"All people": "everyone"} if withheld else {}))
    return view.grid(title, caption, digits, fold_over=_MOST_UNFOLDED, coverage="Usable %")


def _printed(grid: Grid | None) -> Grid | None:
    if not grid or len(grid.rows) <= _MOST_PRINTED:
        return grid
    title = f"{grid.title}: the first {_MOST_PRINTED} of {len(grid.rows):,}"
    return replace(grid, title=title, rows=grid.rows[:_MOST_PRINTED])


def _first(view: View) -> View:
    return replace(view, rows=view.rows[:_MOST_DRAWN])


def _which(view: View) -> str:
    more = len(view.rows) > _MOST_DRAWN
    return f" These are the first {_MOST_DRAWN} of {len(view.rows):,}; metrics.csv has all." * more


def _notes(results: Estimates) -> list[str]:
    simulations = results.design.simulations
    questions = simulations[0].questions
    notes = [f"{each.name}: {each.doubt}" for each in questions if each.doubt]
    if declined := sum(each.human.count(None) for each in questions):
        notes.append(
            f'A person was asked and gave no answer, or said "Don\'t know", in '
            f"{counted(declined, 'row')}. The figures are those of people who answer."
        )
    if unusable := sum(q.model.count(None) for each in simulations for q in each.questions):
        notes.append(
            f"The model has no usable answer in {counted(unusable, 'row')}. A person's answer "
            "there still counts."
        )
    return notes
