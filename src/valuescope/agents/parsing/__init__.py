"""The one reply parser. It reads what a person would read without doubt, and never guesses."""

from valuescope.agents.parsing.choice import read_choice
from valuescope.agents.parsing.distribution import read_distribution
from valuescope.agents.parsing.languages import also_knowing
from valuescope.agents.parsing.objects import read_json
from valuescope.agents.parsing.options import Shown
from valuescope.agents.parsing.prose import read_prose
from valuescope.agents.parsing.rating import read_rating
from valuescope.agents.parsing.reading import Reading, non_answer
from valuescope.agents.parsing.selection import read_selection

__all__ = [
    "Reading",
    "Shown",
    "also_knowing",
    "non_answer",
    "read_choice",
    "read_distribution",
    "read_json",
    "read_prose",
    "read_rating",
    "read_selection",
]
