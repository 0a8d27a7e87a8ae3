"""Answers for a statistics package: a tidy file, a wide one, and a codebook of both."""

from collections.abc import Iterator, Mapping

import polars as pl

_OF_AN_ANSWER = ("item", "scale", "reverse", "answer", "keyed_score")
_MEANINGS = {
    "model": "The model that answered, or the team of models.",
    "agent": "The persona's id.",
    "group": "The people that the persona stands for.",
    "name": "The persona's name.",
    "condition": "The round, wording or language in which it was asked, as in metrics.csv.",
    "played_by": "The model that played the persona.",
    "lives_for": "The value that the persona is known to hold most dear, if any.",
    "language": "The language of the prompt.",
    "item": "The item's id. Each has a row of this codebook under wide.csv.",
    "scale": "The scale, or dimension, that the row counts for. An item in several scales has a "
    "row for each. Empty for an item in none.",
    "reverse": "Whether the item is reversed in this scale.",
    "answer": "The code of the answer, averaged over draws and option orders. Empty without a "
    "usable answer.",
    "keyed_score": "The answer as it counts for the scale, after reversal. Empty without a usable "
    "answer.",
}
_PERSONA_FIELD = "A field of the persona."


def survey_files(tables: Mapping[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """By file stem. None unless the study has the tables `scores` and `codebook`."""
    if not {"scores", "codebook"} <= tables.keys():
        return {}
    tidy, items = tables["scores"], tables["codebook"]
    about = [name for name in tidy.columns if name not in _OF_AN_ANSWER]
    taken = {name.casefold() for name in about}
    answers = {item: _free(item, taken) for item in items["item"]}
    scales = tidy["scale"].drop_nulls().unique(maintain_order=True)
    means = {scale: _free(f"scale_{scale}", taken) for scale in scales if scale}
    described = list(_codebook(tidy.columns, about, items, answers, means))
    return {
        "tidy": tidy,
        "wide": _wide(tidy, about, answers, means),
        "codebook": pl.DataFrame(described, infer_schema_length=None),
    }


def _free(name: str, taken: set[str]) -> str:
    """An item may be called `age`, like a field of the personas. SPSS ignores letter case."""
    while name.casefold() in taken:
        name += "_"
    taken.add(name.casefold())
    return name


def _wide(
    tidy: pl.DataFrame, about: list[str], answers: Mapping[str, str], means: Mapping[str, str]
) -> pl.DataFrame:
    keys = ["model", "agent", "condition"]
    rows = tidy.group_by(keys, maintain_order=True).agg(
        pl.col("item", "answer", "scale", "keyed_score")
    )
    columns: dict[str, list[float | None]] = {n: [] for n in (*answers.values(), *means.values())}
    for items, codes, scales, scores in rows.drop(keys).iter_rows():
        answered = dict(zip(items, codes, strict=True))
        keyed: dict[str, list[float]] = {}
        for scale, score in zip(scales, scores, strict=True):
            if score is not None and score == score:
                keyed.setdefault(scale, []).append(score)
        for item, name in answers.items():
            columns[name].append(answered.get(item))
        for scale, name in means.items():
            columns[name].append(sum(keyed[scale]) / len(keyed[scale]) if scale in keyed else None)
    first = tidy.unique(keys, keep="first", maintain_order=True).drop(_OF_AN_ANSWER)
    assert first.columns == about
    return first.hstack([pl.Series(name, each, pl.Float64) for name, each in columns.items()])


def _codebook(
    tidy: list[str],
    about: list[str],
    items: pl.DataFrame,
    answers: Mapping[str, str],
    means: Mapping[str, str],
) -> Iterator[dict[str, object]]:
    for file, names in (("tidy.csv", tidy), ("wide.csv", about)):
        for name in names:
            yield {"file": file, "column": name, "meaning": _MEANINGS.get(name, _PERSONA_FIELD)}
    for item in items.iter_rows(named=True):
        meaning = f"{_MEANINGS['answer']} It is not reversed."
        yield {"file": "wide.csv", "column": answers[item["item"]], "meaning": meaning, **item}
    for scale, name in means.items():
        meaning = f"The mean keyed score of the answered items of the scale {scale}."
        yield {"file": "wide.csv", "column": name, "meaning": meaning}
