"""Grades conversations that already exist against a user's values."""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command(
        "Grade logged conversations against your values.", "config:GradeConfig", "protocol:Grading"
    ),
    measure="measures:GradeResults",
    findings="report:findings",
    offers={"judgments": "judgments:judgments"},
)
