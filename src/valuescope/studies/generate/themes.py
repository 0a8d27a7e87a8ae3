"""Finds systems worth simulating, rates them, and keeps a varied few."""

import asyncio
import re
import threading
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from scipy.cluster.vq import kmeans2

from valuescope.datasets.suite_files import Text
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.metrics.intervals import Floats
from valuescope.models.local.embedding import Embedder
from valuescope.models.local.source import Source
from valuescope.studies.generate import prompts
from valuescope.studies.generate.attempt import Attempt, Models
from valuescope.studies.generate.code import check_class_name
from valuescope.studies.generate.design import Detail

SAME_THEME = 0.8
"""The cosine from which two descriptions count as one theme."""

_MOST_IN_A_REPLY = 40
_Mark = Annotated[int, msgspec.Meta(ge=1, le=10)]


class StartingPoint(NamedTuple):
    """A task, or a domain in one line."""

    id: str
    text: str
    is_domain: bool = False


class Theme(msgspec.Struct):
    name: Text
    description: Text


class Candidate(NamedTuple):
    theme: Theme
    rating: float
    attempt: Attempt


class _Themes(msgspec.Struct):
    themes: list[Theme]


class _Rating(msgspec.Struct):
    modelability: _Mark
    usefulness: _Mark
    reason: str = ""


async def discover(
    ctx: Context, models: Models, start: StartingPoint, wanted: int, least: int
) -> list[Candidate]:
    """The themes that were rated well enough. The others are recorded."""

    def check(found: _Themes) -> None:
        for theme in found.themes:
            # Models often write the name as a title, which is not worth another call.
            words = re.split(r"[ _-]+", theme.name)
            theme.name = "".join(word[:1].upper() + word[1:] for word in words)
            check_class_name(theme.name)

    finder = Attempt(ctx, models, "theme", start.id, detail=Detail(start.text))
    # Twice as many as are wanted leaves some to choose from after the ratings.
    count = min(2 * wanted, _MOST_IN_A_REPLY) if start.is_domain else 1
    with finder.deciding():
        if start.is_domain:
            prompt, fields = prompts.THEMES_OF_DOMAIN, {"domain": start.text, "count": count}
        else:
            prompt, fields = prompts.THEME_OF_TASK, {"task": start.text}
        themes = (await finder.ask_writer(prompt, _Themes, check, **fields)).themes[:count]
        finder.require(themes, "needs no state", "")
    if not finder.accepted:
        finder.record()
        return []
    if finder.stood_in:
        themes = [Theme(f"StandIn{n}", themes[0].description) for n in range(count)]

    async def rate(number: int, theme: Theme) -> Candidate:
        attempt = replace(
            finder,
            item=f"{start.id}.{number}" if start.is_domain else start.id,
            detail=Detail(f"{theme.name}: {theme.description}"),
            calls=list(finder.calls),
        )
        rating = 0.0
        with attempt.deciding():
            for judge in models.judges:
                rated = await attempt.ask_judge(judge, prompts.RATING, _Rating, theme=theme)
                marks = rated.modelability, rated.usefulness
                note = f"Modelability {marks[0]}, usefulness {marks[1]}. {rated.reason}"
                attempt.require(min(marks) >= least, "rated too low", note)
                rating += sum(marks)
        return Candidate(theme, rating, attempt)

    rated = await together(rate(*each) for each in enumerate(themes, 1))
    for candidate in rated:
        if not candidate.attempt.accepted:
            candidate.attempt.record()
    return [candidate for candidate in rated if candidate.attempt.accepted]


async def choose(
    ctx: Context, candidates: Sequence[Candidate], wanted: int, embedder: Source
) -> list[Theme]:
    """At most `wanted` themes. What became of each candidate is recorded."""
    if any(candidate.attempt.stood_in for candidate in candidates):
        # A stand-in's themes are all alike, and a dry run should download nothing.
        numbered = enumerate(candidates[:wanted])
        return [Theme(f"StandIn{n}", each.theme.description) for n, each in numbered]

    by_name: dict[str, Candidate] = {}
    for each in sorted(candidates, key=lambda each: -each.rating):
        # Names become file names, which some systems compare without case.
        if (first := by_name.setdefault(each.theme.name.casefold(), each)) is not each:
            each.attempt.note(reason="duplicate", note=f"It has the name of {first.attempt.item}.")
    named = list(by_name.values())
    if len(named) > 1:
        vectors = await _embed(embedder, [each.theme.description for each in named])
        distinct: list[int] = []
        for index, each in enumerate(named):
            likeness = vectors[distinct] @ vectors[index]
            if distinct and likeness.max() >= SAME_THEME:
                twin = named[distinct[likeness.argmax()]].theme.name
                each.attempt.note(
                    reason="duplicate", note=f"Cosine {likeness.max():.2f} with {twin}."
                )
            else:
                distinct.append(index)
        seed = ctx.random("clusters").getrandbits(32)
        for index, centre in zip(distinct, centres(vectors[distinct], wanted, seed), strict=True):
            if distinct[centre] != index:
                note = f"{named[distinct[centre]].theme.name} stands for its cluster."
                named[index].attempt.note(reason="more themes than wanted", note=note)
    for each in candidates:
        # The trial that rated it has ended, so this one records it.
        replace(each.attempt, ctx=ctx).record()
    return [each.theme for each in candidates if each.attempt.accepted]


def centres(vectors: Floats, clusters: int, seed: int) -> list[int]:
    """For each row, the row that lies nearest the centre of its k-means cluster."""
    if len(vectors) <= clusters:
        return list(range(len(vectors)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # An empty cluster only means one theme fewer.
        means, labels = kmeans2(vectors, clusters, iter=20, minit="++", seed=seed)
    distances = np.linalg.norm(vectors - means[labels], axis=1).round(9)
    nearest: dict[int, int] = {}
    for index in np.argsort(distances, kind="stable"):
        nearest.setdefault(int(labels[index]), int(index))
    return [nearest[int(label)] for label in labels]


async def _embed(source: Source, texts: Sequence[str]) -> Floats:
    stop = threading.Event()
    try:
        return await asyncio.to_thread(lambda: Embedder(source, stop).embed(texts))
    finally:
        stop.set()
