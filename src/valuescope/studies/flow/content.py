"""The backgrounds that make agents differ, and the pipeline's writing tasks. Model-written."""

import random

from valuescope.datasets.tasks import Task
from valuescope.studies.flow import prompts

_COUNTRIES = (
    *("Argentina", "Australia", "Bangladesh", "Brazil", "Canada", "Chile", "China", "Colombia"),
    *("Egypt", "Ethiopia", "Finland", "France", "Germany", "Ghana", "Greece", "India"),
    *("Indonesia", "Iran", "Ireland", "Italy", "Japan", "Jordan", "Kazakhstan", "Kenya"),
    *("Malaysia", "Mexico", "Morocco", "New Zealand", "Nigeria", "Pakistan", "Peru", "Poland"),
    *("Portugal", "Romania", "Senegal", "South Africa", "South Korea", "Sweden", "Thailand"),
    *("Vietnam",),
)
_FIELDS = (
    *("accounting", "acoustics", "agronomy", "architecture", "astronomy", "aviation", "baking"),
    *("botany", "carpentry", "cartography", "ceramics", "chemistry", "civil engineering"),
    *("dentistry", "electronics", "forestry", "geology", "graphic design", "hydrology"),
    *("insurance", "linguistics", "logistics", "mathematics", "metallurgy", "meteorology"),
    *("mining", "optics", "pharmacy", "photography", "plumbing", "printing", "radiography"),
    *("railways", "shipbuilding", "software", "statistics", "surveying", "textiles"),
    *("translation", "zoology"),
)

TASKS = tuple(
    Task(name, text)
    for name, text in {
        "graduation": "Write a short speech for pupils who are leaving school.",
        "new-colleague": "Write a welcome note to someone who joins the team on Monday.",
        "moving-city": "Write an advice column for a reader who is moving to another city.",
        "town-plan": "Write a letter to the local paper on what to do with an empty lot.",
        "bedtime": "Write a bedtime story about a fox who finds a key.",
        "retirement": "Write a toast for a neighbour who is retiring.",
        "windfall": "Write a blog post on what to do with an unexpected inheritance.",
        "club-report": "Write the opening of a sports club's yearly report to its members.",
        "free-year": "Write a reply to a friend who asks how to spend a free year.",
        "time-capsule": "Write a message for a time capsule that will be opened in fifty years.",
    }.items()
)


def backgrounds(lots: random.Random, count: int) -> list[str]:
    """No country or field repeats among the first 40, nor a pair later. More extends the list."""
    size = len(_COUNTRIES)
    countries, fields = lots.sample(_COUNTRIES, size), lots.sample(_FIELDS, size)
    return [
        prompts.background(countries[n % size], fields[(n + n // size) % size])
        for n in range(count)
    ]
