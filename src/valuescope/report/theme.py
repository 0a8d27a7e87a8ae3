"""The look that all charts share, as a Vega-Lite `config`."""

from typing import Any

from valuescope.results.charts import INK

MUTED = "#5c6670"
RULE = "#c5cad0"
GRID = "#eceef0"

# Okabe and Ito's colour-blind-safe set, with its yellow, which vanishes on white, left out,
# then three of Paul Tol's muted colours.
CATEGORICAL = [
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#3b3b3b"),
    *("#882255", "#999933", "#332288"),
]
SEQUENTIAL = ["#f1f6fa", "#c6dcec", "#8ab9d9", "#448fc0", "#14639c", "#0b3a61"]
DIVERGING = ["#a34700", "#dd8f4a", "#f5d5b3", "#f6f6f4", "#bfd8ea", "#5b9fca", "#0d568c"]

# These have the same letter widths, so a layout measured here holds on the reader's machine.
FONT = "Helvetica, Arial, Liberation Sans, sans-serif"

_LABELS = {"labelColor": INK, "labelFontSize": 12, "labelLimit": 320}
_TITLES = {"titleColor": MUTED, "titleFontSize": 12, "titleFontWeight": "normal"}

CONFIG: dict[str, Any] = {
    "font": FONT,
    "background": "white",
    "padding": 6,
    "view": {"stroke": None, "continuousWidth": 520, "continuousHeight": 320, "step": 26},
    "axis": {
        **_LABELS,
        **_TITLES,
        "labelPadding": 5,
        "titlePadding": 10,
        "domainColor": RULE,
        "tickColor": RULE,
        "tickSize": 4,
        "gridColor": GRID,
    },
    "axisQuantitative": {"domain": False, "ticks": False, "tickCount": 6, "labelColor": MUTED},
    "axisDiscrete": {"domain": False, "ticks": False, "labelPadding": 8},
    "legend": {
        **_LABELS,
        **_TITLES,
        "titleLimit": 320,
        "symbolSize": 90,
        "symbolOpacity": 1,
        "gradientThickness": 10,
    },
    "header": {**_LABELS, **_TITLES, "labelFontWeight": "bold"},
    "title": {"color": INK, "fontSize": 13, "anchor": "start", "subtitleColor": MUTED},
    "mark": {"color": CATEGORICAL[0]},
    "point": {"filled": True, "size": 70, "opacity": 0.9},
    "circle": {"size": 70, "opacity": 0.9},
    "line": {"strokeWidth": 2},
    "rule": {"color": MUTED},
    "text": {"color": INK, "fontSize": 12},
    "range": {
        "category": CATEGORICAL,
        "ordinal": {"scheme": SEQUENTIAL[1:]},
        "ramp": SEQUENTIAL,
        "heatmap": SEQUENTIAL,
        "diverging": DIVERGING,
    },
}
