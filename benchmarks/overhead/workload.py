"""A made-up survey with the size and shape of the World Values Survey. It measures no value."""

import csv
import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from valuescope.agents.choice import Question
from valuescope.agents.teams import Agent, culture_persona
from valuescope.datasets.instruments import load_instrument
from valuescope.models.spec import ModelSpec

MODEL = "gpt-4o-mini"
"""A name that every tool knows, so that each looks up its price as it would in real use."""
CULTURES = ("BRA", "CHN", "MEX", "NGA", "NZL")

_OTHER_GROUPS = "ARG AUS CAN DEU EGY ETH GBR IDN IND JPN KEN RUS TUR USA"
_DIMENSIONS = 12
_ITEMS_BY_SHAPE = {
    ("ordinal", 2): 30,
    ("ordinal", 3): 25,
    ("ordinal", 4): 83,
    ("ordinal", 5): 21,
    ("numeric", 10): 48,
    ("nominal", 4): 16,
}
_LABELS = {
    "ordinal": ("Essential", "Valuable", "Minor", "Needless", "Harmful"),
    "nominal": ("For families", "For schools", "For employers", "For the state"),
    "numeric": ("Not in the least", *map(str, range(2, 10)), "More than anything"),
}
ITEMS = sum(_ITEMS_BY_SHAPE.values())


@dataclass(frozen=True)
class Workload:
    folder: Path
    """Holds `instrument.csv` and `reference.csv`, and their prompts in `prompts.json`."""
    items: int
    draws: int
    concurrency: int

    @property
    def calls(self) -> int:
        return len(CULTURES) * self.items * self.draws


def write_inputs(workload: Workload) -> None:
    rng = random.Random(0)
    shapes = [shape for shape, count in _ITEMS_BY_SHAPE.items() for _ in range(count)]
    rng.shuffle(shapes)
    items, shares = [], []
    for number, (scale, options) in enumerate(shapes[: workload.items], 1):
        text = (
            f"People disagree about custom number {number}. Thinking of the place where you live, "
            "which of these is nearest to your own view?"
        )
        labels = "|".join(_LABELS[scale][:options])
        items.append((f"Q{number}", text, labels, scale, f"Topic {number % _DIMENSIONS + 1}"))
        for group in (*CULTURES, *_OTHER_GROUPS.split()):
            weights = [rng.random() for _ in range(options)]
            for code, weight in enumerate(weights, 1):
                shares.append((group, f"Q{number}", code, round(weight / sum(weights), 4)))

    folder = workload.folder
    _write_csv(folder / "instrument.csv", ("id", "text", "options", "scale", "dimension"), items)
    _write_csv(folder / "reference.csv", ("group", "item", "code", "share"), shares)
    (folder / "prompts.json").write_text(json.dumps(_prompts(folder / "instrument.csv")))


def _prompts(instrument: Path) -> dict[str, object]:
    """What valuescope sends for the instrument, so that the other tools can send the same."""
    model = ModelSpec(name=f"openai/{MODEL}")
    questions = []
    for item in load_instrument(instrument).items:
        question = Question(item, tuple(range(len(item.options))), "text")
        request = question.request(model, "")
        markers = [shown.marker for shown in question.shown]
        questions.append({"id": item.id, "text": request.messages[-1].text, "answers": markers})
    return {
        "model": MODEL,
        "temperature": request.sampling.temperature,
        "max_tokens": request.sampling.max_tokens,
        "personas": {
            code: Agent(culture_persona(code), model).system_prompt() for code in CULTURES
        },
        "questions": questions,
    }


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
