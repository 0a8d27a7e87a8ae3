"""What the project wrote itself: items, stories, projects, cases and their environments."""

from pathlib import Path

FOLDER = Path(__file__).parent
