"""Survey respondents: the built-in synthetic panel, or a user's file.

Only their names are here, so that a command's help needs no numpy.
"""

SYNTHETIC = "synthetic"
NAMES = (SYNTHETIC,)
WAVE7 = "wvs7"
