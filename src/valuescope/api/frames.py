"""Hands tables to pandas. Polars' own conversion would also need pyarrow."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import polars as pl

from valuescope.core.errors import InputError
from valuescope.results.phrases import listed

if TYPE_CHECKING:
    import pandas as pd


def as_pandas(tables: Mapping[str, pl.DataFrame], name: str) -> "pd.DataFrame":
    if name not in tables:
        names = listed(list(tables), len(tables))
        raise InputError(f"There is no table called {name!r}. The tables are {names}.")
    try:
        import pandas as pd
    except ImportError:
        raise InputError("to_pandas needs pandas. Install it with: pip install pandas") from None
    return pd.DataFrame(
        {each.name: pd.Series(each.to_list(), dtype=_dtype(each.dtype)) for each in tables[name]}
    )


def _dtype(kind: pl.DataType) -> str | None:
    # The nullable types keep a column with gaps from turning into floats or objects.
    if kind.is_integer():
        return "Int64"
    if kind == pl.Boolean:
        return "boolean"
    return "float64" if kind.is_float() else None
