"""Survey respondents: the built-in synthetic panel, or a user's file."""

from valuescope.datasets.respondents import synthetic
from valuescope.datasets.respondents.loading import NAMES, load_panel
from valuescope.datasets.respondents.selection import select
from valuescope.datasets.respondents.wave7 import DIMENSIONS

__all__ = ["DEFAULT_PANEL", "DIMENSIONS", "NAMES", "load_panel", "select"]

DEFAULT_PANEL = synthetic.NAME
