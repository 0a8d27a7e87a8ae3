"""`valuescope judge sample`."""

from typing import Any

from valuescope.core.text import terminal_safe
from valuescope.settings.flags import RunFolder, flag, with_flags


@with_flags(
    {
        "size": flag(int, "N", "How many conversations. Default: 100."),
        "out": flag(str, "FILE", "The CSV file to write. Default: RUN/labels/sheet.csv."),
    }
)
def sample(run: RunFolder, **flags: Any) -> None:
    """Draw a blind sheet to label, as CSV and as a page."""
    from valuescope.studies.judge.sample import sample_judgments

    sheet = sample_judgments(run, **flags)
    print(
        terminal_safe(
            f"Fill in the `label` column of {sheet}, from the top.\n"
            f"Or label in {sheet.with_suffix('.html')}, and save the labels from there.\n"
            f"Then run: valuescope judge check {run} --labels FILE"
        )
    )


COMMANDS = [sample]
